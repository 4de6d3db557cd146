"""The pages of one hotel. All keep their filters in the URL."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse

from hotelplatform.accounts.access import for_members
from hotelplatform.accounts.models import Member
from hotelplatform.hotels.models import Hotel
from hotelplatform.hotels.queries import hotel_or_404
from hotelplatform.web.pages import paged
from mlcore.errors import UserError
from mlcore.sentiment.results import ASPECTS
from mlcore.statistics.costs import MIN_COMPLAINTS, MIN_REVIEWS
from reviews.figures import answers as insight
from reviews.figures.hotel_pages import hotel_filter, hotel_page
from reviews.figures.scored_reviews import facts_in
from reviews.figures.summaries import summarise
from reviews.figures.verdicts import verdict_words
from reviews.inbox.review_rows import PAGE_SIZE, cards_context
from reviews.results.filters import extent_of
from reviews.results.forms import PickForm, ScopeForm
from reviews.results.queries import NEWEST_FIRST, scored_reviews

MAX_PEERS = 5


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
    return hotel_page(
        request,
        "reviews/figures/change.html",
        scope,
        extent,
        context | {"query": urlencode(scope.splits)},
    )


@for_members
def fix_first(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    scope, extent = hotel_filter(request, member, pk)
    facts = facts_in(scope)
    context = {
        "summary": summarise(facts),
        "fixes": insight.fixes_for(scope.hotel, facts),
        "min_reviews": MIN_REVIEWS,
        "min_complaints": MIN_COMPLAINTS,
    }
    return hotel_page(request, "reviews/figures/fix_first.html", scope, extent, context)


@for_members
def peers(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    scope, extent = hotel_filter(request, member, pk)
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
    return hotel_page(request, "reviews/figures/peers.html", scope, extent, context)


@for_members
def review_list(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    (scope, extent), pick = hotel_filter(request, member, pk), PickForm(request.GET).pick()
    reviews = scored_reviews(member.organisation, pick).filter(scope.condition)
    page = paged(request, reviews.order_by(*NEWEST_FIRST), PAGE_SIZE)
    context = {
        **cards_context(member, page, pick),
        "page": page,
        "kept": [(name, value) for name, value in vars(pick).items() if value and name != "q"],
    }
    return hotel_page(request, "reviews/figures/reviews.html", scope, extent, context)
