"""Reads the filters, and renders the frame, that all of a hotel's pages share."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from hotelplatform.accounts.models import Member
from hotelplatform.hotels.queries import visible_hotel
from reviews.figures.hotel_summaries import stored_reviews
from reviews.figures.scored_reviews import ScoredReviews
from reviews.results.filters import SPLITS, UNSTATED, Period, ReviewFilter
from reviews.results.filtersets import PagePeriodFilters

CHOICES = 100


def hotel_filter(
    request: HttpRequest, member: Member, pk: int
) -> tuple[ReviewFilter, ScoredReviews]:
    """Return the filter in the address, and all of its hotel's reviews."""
    hotel = visible_hotel(member, pk)
    reviews = stored_reviews(hotel)
    return PagePeriodFilters(request.GET).review_filter(hotel, reviews.extent().default), reviews


def hotel_page(
    request: HttpRequest,
    template: str,
    review_filter: ReviewFilter,
    hotel_reviews: ScoredReviews,
    context: dict[str, Any],
) -> HttpResponse:
    extent = hotel_reviews.extent()
    presets = [(_("3 months"), extent.recent), (_("12 months"), extent.year)]
    shared = {
        "hotel": review_filter.hotel,
        "review_filter": review_filter,
        "extent": extent,
        "query": review_filter.query,
        "split_query": urlencode(review_filter.splits),
        "presets": [*(presets if extent.last_date else ()), (_("All time"), Period())],
        "filters": _filters(review_filter, hotel_reviews),
    }
    return render(request, template, shared | context)


def _filters(
    review_filter: ReviewFilter, hotel_reviews: ScoredReviews
) -> list[tuple[str, list[str], str]]:
    """Return each split that offers a choice, with its commonest values and the chosen one."""
    filters = []
    for split in SPLITS:
        values = list(
            dict.fromkeys(value or UNSTATED for value in hotel_reviews.value_counts(split))
        )
        chosen = review_filter.splits.get(split, "")
        if len(values) > 1 or chosen:
            offered = dict.fromkeys([*values[:CHOICES], chosen])
            filters.append((split, list(filter(None, offered)), chosen))
    return filters
