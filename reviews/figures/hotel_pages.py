"""The filters and the frame that all of a hotel's pages share."""

from collections import Counter
from typing import Any
from urllib.parse import urlencode

from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from hotelplatform.accounts.models import Member
from hotelplatform.hotels.queries import hotel_or_404
from reviews.models import Review
from reviews.results.filters import SPLITS, UNSTATED, Extent, Period, Scope, extent_of
from reviews.results.forms import ScopeForm

CHOICES = 100


def hotel_filter(request: HttpRequest, member: Member, pk: int) -> tuple[Scope, Extent]:
    hotel = hotel_or_404(member.organisation, pk)
    extent = extent_of(hotel)
    return ScopeForm(request.GET).scope(hotel, extent.default), extent


def hotel_page(
    request: HttpRequest, template: str, scope: Scope, extent: Extent, context: dict[str, Any]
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
    return render(request, template, shared | context)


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
