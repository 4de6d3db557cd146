"""Keeps each hotel's reviews as arrays, with its headline, so that no page need read their rows.

A `HotelSummary` is only a cache. It holds while its hotel's revision and the active models are the
ones that it was made from. Workers renew outdated summaries, and so does a page.
"""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db import OperationalError, transaction
from django.db.models import Case, F, Min, Q, QuerySet, When

from hotelplatform.accounts.models import Organisation
from hotelplatform.common.bulk import listed
from hotelplatform.common.patience import lock_patience
from hotelplatform.hotels.models import Hotel
from reviews.figures.headlines import headline_record
from reviews.figures.problem_counts import NAMED_PROBLEMS
from reviews.figures.scored_reviews import ScoredReviews, read_scored_reviews
from reviews.models import Alert, Handling, HotelSummary
from reviews.results.active_models import ActiveModels, active_models_of
from reviews.results.filters import latest_possible_date

FORMAT_VERSION = 5  # Raise it when the summaries or the totals change in form or in meaning.
HOTELS_AT_ONCE = 50
PATIENCE_MS = 20


def summary_key(active_models: ActiveModels) -> str:
    made_with = (FORMAT_VERSION, NAMED_PROBLEMS, active_models.key)
    return hashlib.sha256(repr(made_with).encode()).hexdigest()[:16]


def has_current_summary(active_models: ActiveModels) -> Q:
    """Return the condition on a hotel that its summary holds."""
    return Q(
        summary__revision=F("revision"),
        summary__key=summary_key(active_models),
        summary__next_day__gt=latest_possible_date().toordinal(),
    )


def outdated_hotels(organisation: Organisation, active_models: ActiveModels) -> QuerySet[Hotel]:
    return Hotel.objects.of(organisation).exclude(has_current_summary(active_models))


def stored_reviews(hotel: Hotel, active_models: ActiveModels | None = None) -> ScoredReviews:
    """Return all of a hotel's reviews, as they are now."""
    active_models = active_models or active_models_of(hotel.organisation)
    found = list(stored_reviews_by_hotel(hotel.organisation, active_models, [hotel.pk]))
    return found[0][2] if found else ScoredReviews.of([])


def stored_reviews_by_hotel(
    organisation: Organisation, active_models: ActiveModels, ids: Sequence[int]
) -> Iterator[tuple[int, int, ScoredReviews]]:
    """Yield the id, the revision and the reviews of each hotel that still exists, in order."""
    for pk, revision, stored in _summary_column(organisation, active_models, ids, "reviews"):
        yield pk, revision, ScoredReviews.from_bytes(stored)


def with_headlines(
    organisation: Organisation, active_models: ActiveModels, hotels: QuerySet[Hotel], *columns: str
) -> list[tuple[Any, ...]]:
    """Return each hotel's id, its revision, the bytes of its HEADLINE and these other columns."""
    figures = Case(When(has_current_summary(active_models), then="summary__figures"))
    rows = list(hotels.order_by("pk").values_list("pk", "revision", figures, *columns))
    if outdated := {row[0]: row[3:] for row in rows if row[2] is None}:
        renewed = _summary_column(organisation, active_models, list(outdated), "figures")
        rows = [row for row in rows if row[2]] + [(*row, *outdated[row[0]]) for row in renewed]
        rows.sort()
    return rows


def _summary_column(
    organisation: Organisation, active_models: ActiveModels, ids: Sequence[int], column: str
) -> Iterator[tuple[int, int, bytes]]:
    """Yield each hotel's id and revision with one column of its summary, renewed if need be."""
    for start in range(0, len(ids), HOTELS_AT_ONCE):
        batch = ids[start : start + HOTELS_AT_ONCE]
        hotels = Hotel.objects.of(organisation).filter(pk__in=listed(batch))
        current = hotels.filter(has_current_summary(active_models))
        found = {row[0]: row for row in current.values_list("pk", "revision", f"summary__{column}")}
        if len(found) < len(batch):
            made = make_summaries(organisation, active_models, hotels.exclude(pk__in=list(found)))
            # A page does not wait behind a long write merely to save what it has counted.
            with suppress(OperationalError), lock_patience(PATIENCE_MS):
                store_summaries(organisation, made)
            for summary in made:
                pk = summary.hotel_id
                found[pk] = pk, summary.revision, getattr(summary, column)
        yield from (found[pk] for pk in batch if pk in found)


def renew_summaries(organisation: Organisation, active_models: ActiveModels) -> None:
    outdated = outdated_hotels(organisation, active_models).order_by("pk")
    ids = list(outdated.values_list("pk", flat=True))
    for start in range(0, len(ids), HOTELS_AT_ONCE):
        hotels = outdated.filter(pk__in=ids[start : start + HOTELS_AT_ONCE])
        store_summaries(organisation, make_summaries(organisation, active_models, hotels))


def make_summaries(
    organisation: Organisation, active_models: ActiveModels, hotels: QuerySet[Hotel]
) -> list[HotelSummary]:
    """Return a new, unsaved summary of each hotel."""
    # The revisions are read first, so that a write meanwhile leaves the summary outdated.
    revisions, today = dict(hotels.values_list("pk", "revision")), latest_possible_date()
    handled = Q(review__handling__state=Handling.State.DONE) | Q(
        review__handling__is_false_alarm=True
    )
    open_alerts = Alert.objects.filter(hotel__in=list(revisions), review__expires_at=None).exclude(
        handled
    )
    alerted = dict(open_alerts.values_list("hotel").annotate(Min("review__date")))

    def summary(pk: int, reviews: ScoredReviews) -> HotelSummary:
        future = reviews["day"][reviews["day"] > today.toordinal()]
        return HotelSummary(
            organisation=organisation,
            hotel_id=pk,
            revision=revisions[pk],
            key=summary_key(active_models),
            next_day=future.min(initial=today.max.toordinal()),
            figures=headline_record(reviews, alerted.get(pk)).tobytes(),
            reviews=reviews.to_bytes(),
        )

    rows = read_scored_reviews(organisation, active_models, Q(hotel__in=list(revisions)))
    made = {
        pk: summary(pk, ScoredReviews.of(own)) for pk, own in groupby(rows, attrgetter("hotel"))
    }
    return [made.get(pk) or summary(pk, ScoredReviews.of([])) for pk in revisions]


@transaction.atomic
def store_summaries(
    organisation: Organisation, summaries: list[HotelSummary]
) -> list[HotelSummary]:
    """Save and return the summaries whose hotel still exists."""
    organisation.lock()
    hotels = Hotel.objects.filter(pk__in=[summary.hotel_id for summary in summaries])
    remaining = set(hotels.values_list("pk", flat=True))
    return HotelSummary.objects.bulk_create(
        [summary for summary in summaries if summary.hotel_id in remaining],
        update_conflicts=True,
        unique_fields=["hotel"],
        update_fields=["revision", "key", "next_day", "figures", "reviews"],
    )
