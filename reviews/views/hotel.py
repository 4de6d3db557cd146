"""The pages of one hotel. All keep their filters in the URL."""

from collections import Counter
from typing import Any
from urllib.parse import urlencode

from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from hotelplatform.accounts.access import for_editors, for_members
from hotelplatform.accounts.forms import DeletionForm
from hotelplatform.accounts.models import Member
from hotelplatform.hotels.models import Hotel
from hotelplatform.hotels.queries import hotel_or_404
from hotelplatform.web.pages import paged, posted
from mlcore.errors import UserError
from mlcore.sentiment.results import ASPECTS
from mlcore.statistics.costs import MIN_COMPLAINTS, MIN_REVIEWS
from reviews import erasing, insight
from reviews.facts import facts_in
from reviews.forms import PickForm, ScopeForm
from reviews.models import Review
from reviews.queries import NEWEST_FIRST, scored_reviews
from reviews.scope import SPLITS, UNSTATED, Extent, Period, Scope, extent_of
from reviews.summaries import by_aspect, by_split, summarise
from reviews.verdicts import verdict_words
from reviews.views.cards import PAGE_SIZE, cards_context

SPLIT_ROWS = 12
CHOICES = 100
MAX_PEERS = 5


@for_members
def overview(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    scope, extent = _scope(request, member, pk)
    sentiment = insight.hotel_sentiment(scope)
    splits = {split: by_split(sentiment.facts, split, SPLIT_ROWS) for split in SPLITS}
    context = {
        "sentiment": sentiment,
        "summary": sentiment.overall,
        "aspects": by_aspect(sentiment.facts),
        "fixes": insight.fixes_for(scope.hotel, sentiment.facts),
        "splits": {
            split: [(value, scope.where(split, value), summary) for value, summary in rows]
            for split, rows in splits.items()
            if rows
        },
    }
    return _page(request, "overview", scope, extent, context)


@for_members
def change(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    hotel, form = hotel_or_404(member.organisation, pk), ScopeForm(request.GET)
    extent = extent_of(hotel)
    scope, earlier = form.scope(hotel, extent.recent), form.period(extent.earlier, "before_")
    context: dict[str, Any] = {"earlier": earlier}
    try:
        comparison = insight.compare_periods(scope, earlier)
        aspects = comparison.change.aspects if comparison.change else []
        context |= {
            "comparison": comparison,
            "verdict": verdict_words(comparison.change),
            "aspects": sorted(aspects, key=lambda one: (not one.moved, -abs(one.part))),
        }
    except UserError as error:
        context["refusal"] = str(error)
    # The other tabs go back to the default period, as neither of these two is the user's period.
    return _page(request, "change", scope, extent, context | {"query": urlencode(scope.splits)})


@for_members
def fix_first(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    scope, extent = _scope(request, member, pk)
    facts = facts_in(scope)
    context = {
        "summary": summarise(facts),
        "fixes": insight.fixes_for(scope.hotel, facts),
        "min_reviews": MIN_REVIEWS,
        "min_complaints": MIN_COMPLAINTS,
    }
    return _page(request, "fix_first", scope, extent, context)


@for_members
def peers(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    scope, extent = _scope(request, member, pk)
    hotels = Hotel.objects.of(member.organisation).exclude(pk=pk).order_by("-is_competitor", "name")
    others = {str(hotel.pk): hotel for hotel in hotels}
    chosen = [others[one] for one in dict.fromkeys(request.GET.getlist("with")) if one in others]
    chosen = chosen[:MAX_PEERS]
    columns = insight.side_by_side(scope, chosen)
    context = {
        "chosen": [(one, [other.pk for other in chosen if other != one]) for one in chosen],
        "choices": [one for one in others.values() if one not in chosen],
        "is_full": len(chosen) == MAX_PEERS,
        "columns": columns,
        "aspects": [(a, [(one, found[a]) for one, _, found in columns]) for a in ASPECTS],
        "kept": [("with", one.pk) for one in chosen],
    }
    return _page(request, "peers", scope, extent, context)


@for_members
def review_list(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    (scope, extent), pick = _scope(request, member, pk), PickForm(request.GET).pick()
    reviews = scored_reviews(member.organisation, pick).filter(scope.condition)
    page = paged(request, reviews.order_by(*NEWEST_FIRST), PAGE_SIZE)
    context = {
        **cards_context(member, page, pick),
        "page": page,
        "kept": [(name, value) for name, value in vars(pick).items() if value and name != "q"],
    }
    return _page(request, "reviews", scope, extent, context)


@for_editors
def delete_hotel(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    hotel = hotel_or_404(member.organisation, pk)
    form = DeletionForm(hotel.name, posted(request))
    if form.is_valid():
        erasing.delete_hotel(hotel)
        return redirect("portfolio")
    consequence = _(
        "This deletes its reviews with their scores, notes and alerts, and the offers that you "
        "entered for it. Listings that it claimed stay in their markets."
    )
    context = {"name": hotel.name, "consequence": consequence, "form": form}
    return render(request, "delete.html", context)


def _scope(request: HttpRequest, member: Member, pk: int) -> tuple[Scope, Extent]:
    hotel = hotel_or_404(member.organisation, pk)
    extent = extent_of(hotel)
    return ScopeForm(request.GET).scope(hotel, extent.default), extent


def _page(
    request: HttpRequest, name: str, scope: Scope, extent: Extent, context: dict[str, Any]
) -> HttpResponse:
    presets = [(_("3 months"), extent.recent), (_("12 months"), extent.year)]
    shared = {
        "hotel": scope.hotel,
        "scope": scope,
        "extent": extent,
        "query": scope.query,
        "split_query": urlencode(scope.splits),
        "presets": [*(presets if extent.last_date else ()), (_("All time"), Period())],
        "filters": _filters(scope),
    }
    return render(request, f"reviews/hotel/{name}.html", shared | context)


def _filters(scope: Scope) -> list[tuple[str, list[str], str]]:
    """Each split that offers a choice, with its commonest values and the chosen one."""
    rows = Review.objects.filter(hotel=scope.hotel).values_list(*SPLITS).annotate(count=Count("pk"))
    filters = []
    for at, split in enumerate(SPLITS):
        counts: Counter[str] = Counter()
        for row in rows:
            counts[row[at] or UNSTATED] += row[-1]
        chosen = scope.splits.get(split, "")
        if len(counts) > 1 or chosen:
            values = [*(value for value, _ in counts.most_common(CHOICES)), chosen]
            filters.append((split, list(filter(None, dict.fromkeys(values))), chosen))
    return filters
