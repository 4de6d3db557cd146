"""Serves a hotel's pages of changes, fixes, comparisons and reviews, with filters in the URL."""

import re
from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from hotelplatform.accounts.access import for_members, keeps_to_hotels
from hotelplatform.accounts.models import Member
from hotelplatform.hotels.models import Hotel
from hotelplatform.hotels.queries import visible_hotel
from hotelplatform.web.hotel_fields import HotelChoices, HotelField
from hotelplatform.web.pages import Form
from mlcore.errors import UserError
from mlcore.sentiment.results import SPECIFIC_ASPECTS
from mlcore.sentiment.taxonomy import DEPARTMENTS
from mlcore.statistics.costs import MIN_COMPLAINTS, MIN_REVIEWS
from reviews.figures import answers
from reviews.figures.hotel_pages import hotel_filter, hotel_page
from reviews.figures.hotel_summaries import stored_reviews
from reviews.figures.problems import problems_of
from reviews.figures.quotes import LEADING_PROBLEMS
from reviews.figures.summaries import summarise
from reviews.figures.verdicts import verdict_words
from reviews.inbox.review_rows import PAGE_SIZE, review_rows_context
from reviews.results.filtersets import PagePeriodFilters, PageSearchFilters
from reviews.results.queries import NEWEST_FIRST, reviews_with_scores

MAX_PEERS = 5
COMPARED_PROBLEMS = 5  # Of each hotel, the commonest.


class PeerForm(Form):
    """Takes the name of a hotel to add, where the hotels are too many to list."""

    def __init__(self, hotels: HotelChoices, data: Any) -> None:
        super().__init__(data)
        self.hotels, self.fields["with"] = hotels, HotelField(hotels, label=_("Hotel"))


@for_members
@keeps_to_hotels
def change(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    hotel, filters = visible_hotel(member, pk), PagePeriodFilters(request.GET)
    hotel_reviews = stored_reviews(hotel)
    extent = hotel_reviews.extent()
    review_filter = filters.review_filter(hotel, extent.recent)
    earlier = filters.period(extent.earlier, "before_")
    context: dict[str, Any] = {"earlier": earlier}
    try:
        comparison = answers.compare_periods(review_filter, earlier, hotel_reviews)
        aspects = comparison.change.aspects if comparison.change else []
        context |= {
            "comparison": comparison,
            "verdict": verdict_words(comparison.change),
            "aspects": sorted(aspects, key=lambda aspect: (not aspect.moved, -abs(aspect.part))),
        }
    except UserError as error:
        context["refusal"] = error.message
    # The other tabs go back to the default period, as neither of these two is the user's period.
    return hotel_page(
        request,
        "reviews/figures/change.html",
        review_filter,
        hotel_reviews,
        context | {"query": urlencode(review_filter.splits)},
    )


@for_members
@keeps_to_hotels
def fix_first(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    review_filter, hotel_reviews = hotel_filter(request, member, pk)
    reviews = hotel_reviews.within(review_filter)
    asked = request.GET.get("department", "")
    department = asked if asked in DEPARTMENTS else ""
    context = {
        "summary": summarise(reviews),
        "problems": problems_of(review_filter, hotel_reviews, LEADING_PROBLEMS, department),
        "quoted": LEADING_PROBLEMS,
        "department": department,
        "kept": [("department", department)] if department else [],
        "fixes": answers.fixes_for(review_filter.hotel, reviews),
        "min_reviews": MIN_REVIEWS,
        "min_complaints": MIN_COMPLAINTS,
    }
    return hotel_page(
        request, "reviews/figures/fix_first.html", review_filter, hotel_reviews, context
    )


@for_members
@keeps_to_hotels
def peers(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    review_filter, hotel_reviews = hotel_filter(request, member, pk)
    others = Hotel.objects.visible_to(member).exclude(pk=pk)
    asked = [int(key) for key in request.GET.getlist("with") if re.fullmatch("[0-9]{1,18}", key)]
    found = others.in_bulk(asked)
    chosen = [found[key] for key in dict.fromkeys(asked) if key in found][:MAX_PEERS]
    kept, rest = [("with", peer.pk) for peer in chosen], others.exclude(pk__in=found)
    form = PeerForm(HotelChoices(rest), request.GET if request.GET.get("with-name") else None)
    if form.is_valid():
        query = urlencode([*kept, *form.cleaned_data.items()])
        return redirect(f"{request.path}?{review_filter.query}&{query}")
    columns = answers.side_by_side(review_filter, hotel_reviews, chosen)
    problems = dict.fromkeys(
        name
        for column in columns
        for name, guests in list(column.problems.items())[:COMPARED_PROBLEMS]
        if guests.hits
    )
    context = {
        "chosen": [(peer, [other.pk for other in chosen if other != peer]) for peer in chosen],
        "form": form,
        "choices": rest.order_by("-is_competitor", "name"),
        "is_full": len(chosen) == MAX_PEERS,
        "columns": columns,
        "aspects": SPECIFIC_ASPECTS,
        "problems": list(problems),
        "kept": kept,
    }
    return hotel_page(request, "reviews/figures/peers.html", review_filter, hotel_reviews, context)


@for_members
@keeps_to_hotels
def review_list(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    review_filter, hotel_reviews = hotel_filter(request, member, pk)
    search = PageSearchFilters(request.GET)
    reviews = reviews_with_scores(member.organisation, review_filter.condition)
    found = search.filter_queryset(reviews)
    paginator = Paginator(found.order_by(*NEWEST_FIRST), PAGE_SIZE)
    if found is reviews:
        vars(paginator)["count"] = len(hotel_reviews.within(review_filter))
    page = paginator.get_page(request.GET.get("page"))
    context = {
        **review_rows_context(member, page, search),
        "page": page,
        "kept": [(name, value) for name, value in search.values.items() if value and name != "q"],
    }
    return hotel_page(
        request, "reviews/figures/reviews.html", review_filter, hotel_reviews, context
    )
