"""Reads a list of reviews newest first, at a cost that does not grow with the other reviews."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.core.paginator import Page
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from hotelplatform.accounts.models import Organisation
from hotelplatform.web.pages import paged, paged_ahead
from reviews.indexes.candidates import candidates_for, passing
from reviews.indexes.lists import UNDATED
from reviews.indexes.shards import Clue
from reviews.models import ListEntry, Review
from reviews.results.filters import Period
from reviews.results.queries import reviews_with_scores

NEWEST_FIRST = ("-date", "-review_id")
MAX_LOOKED_UP = 4000  # With more candidates, reading the list in order soon fills a page.
FIRST_ENTRIES, MAX_ENTRIES = 500, 16_000


def entries_on(organisation: Organisation, name: str, *conditions: Q) -> QuerySet[ListEntry]:
    return ListEntry.objects.of(organisation).filter(*conditions, list=name)


def dated_in(period: Period) -> Q:
    """Return the period's condition on entries."""
    return period.condition & Q(date__gt=UNDATED) if period.end else period.condition


@dataclass(frozen=True)
class ListedReviews:
    """A paginator can count and slice it. Its reviews come as from `reviews_with_scores`."""

    organisation: Organisation
    entries: QuerySet[ListEntry]
    size: int | None = None  # It saves counting the entries.

    @property
    def ids(self) -> QuerySet[ListEntry, Any]:
        return self.entries.order_by(*NEWEST_FIRST).values_list("review", flat=True)

    @property
    def unordered(self) -> QuerySet[Review]:
        on_list = Q(pk__in=self.entries.values("review"))
        return reviews_with_scores(self.organisation, on_list, with_expiring=True)

    def count(self) -> int:
        return self.entries.count() if self.size is None else self.size

    def page(self, request: HttpRequest, size: int) -> "Page[Review]":
        return paged(request, self, size)

    def __getitem__(self, rows: slice) -> list[Review]:
        return reviews_by_id(self.organisation, list(self.ids[rows]))


@dataclass(frozen=True)
class SearchedList:
    """Holds the reviews of a list that fit a search. Each is tested, so they are slow to count."""

    whole: ListedReviews
    fitting: QuerySet[Review]
    clues: Sequence[Clue]

    @property
    def unordered(self) -> QuerySet[Review]:
        return self.fitting.filter(pk__in=self.whole.entries.values("review"))

    def page(self, request: HttpRequest, size: int) -> "Page[Review]":
        page = paged_ahead(request, partial(passing, self.fitting, self._candidates()), size)
        page.object_list = reviews_by_id(self.whole.organisation, list(page.object_list))
        return page

    def _candidates(self) -> Iterator[int]:
        """Yield the listed reviews that the index does not rule out, newest first."""
        candidates = candidates_for(self.whole.organisation, self.clues)
        entries, size = self.whole.entries, FIRST_ENTRIES
        if candidates.bitmaps and candidates.count <= MAX_LOOKED_UP:
            entries, size = entries.filter(candidates.condition("review__pk")), MAX_ENTRIES
        rest = entries = entries.order_by(*NEWEST_FIRST)
        while rows := list(rest.values_list("review", "date")[:size]):
            yield from (pk for pk, _ in rows if pk in candidates)
            if len(rows) < size:
                return
            pk, date = rows[-1]
            rest = entries.filter(Q(date__lt=date) | Q(review__lt=pk), date__lte=date)
            size = min(4 * size, MAX_ENTRIES)


def reviews_by_id(organisation: Organisation, ids: list[int]) -> list[Review]:
    reviews = reviews_with_scores(organisation, Q(pk__in=ids), with_expiring=True)
    return sorted(reviews, key=lambda review: ids.index(review.pk))
