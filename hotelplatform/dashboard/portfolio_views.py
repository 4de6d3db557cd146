"""Serves the portfolio, the page that lists all of an organisation's hotels."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from hotelplatform.accounts.access import for_members, keeps_to_hotels
from hotelplatform.accounts.models import Member
from hotelplatform.dashboard.forms import PRESETS, PortfolioForm
from hotelplatform.dashboard.portfolio import MIN_RANKED, SORTS, portfolio_of
from hotelplatform.web.pages import paged
from reviews.results.filters import DEFAULT_PRESET, Period

PAGE_SIZE = 25


@for_members
@keeps_to_hotels
def portfolio(request: HttpRequest, member: Member) -> HttpResponse:
    form = PortfolioForm(request.GET)
    given, period = form.checked(), form.chosen_period()
    hotels = portfolio_of(member.organisation, period, member.hotel_ids)
    if not hotels.ids:
        return render(
            request, "dashboard/no_hotels.html" if member.is_limited else "dashboard/welcome.html"
        )
    sort = given["sort"] if given["sort"].removeprefix("-") in SORTS else "attention"
    found = hotels.found(given["q"], competitors=given["competitors"])
    ranked = hotels.ranked(found, sort.removeprefix("-"), sort[0] == "-")
    context = {
        **given,
        **_period_context(period),
        "kept": [(name, given[name]) for name in ("q", "sort", "competitors") if given[name]],
        "sort": sort,
        "page": paged(request, ranked, PAGE_SIZE),
        "own": int(hotels.is_own.sum()),
        "rivals": int((~hotels.is_own).sum()),
        "needing": int(hotels.needs_attention[hotels.is_own].sum()),
        "positive": hotels.own_share("positive"),
        "lukewarm": hotels.own_total("lukewarm"),
        "complaining": hotels.own_share("complaining"),
        "pending": int(hotels.headlines["pending"].sum()),
        "has_standings": bool(found.where(hotels.has_standing)),
        "min_ranked": MIN_RANKED,
    }
    return render(request, "dashboard/portfolio.html", context)


def _period_context(period: str | Period) -> dict[str, Any]:
    if isinstance(period, Period):
        chosen = {"preset": "", "period": period, "period_query": period.parameters()}
    else:
        query = {} if period == DEFAULT_PRESET else {"preset": period}
        chosen = {"preset": period, "period_query": query}
    return {"presets": PRESETS, **chosen}
