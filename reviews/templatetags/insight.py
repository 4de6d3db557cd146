"""Puts figures on pages, each as a link to the reviews behind it."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from django.template import Context, Library
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from hotelplatform.web import tags
from hotelplatform.web.filters import day, month, percent
from mlcore.statistics.intervals import Estimate, Share
from reviews.figures.meanings import figure_meanings
from reviews.figures.summaries import Summary
from reviews.results.filters import DAY, Period, ReviewFilter, month_start
from reviews.results.names import name_of, value_name

register = Library()
register.filter(name_of)
register.filter(value_name)
register.simple_tag(figure_meanings)


@register.simple_tag
def behind(review_filter: ReviewFilter, **pick: Any) -> str:
    """The address of the scope's reviews that `pick` fits."""
    query = urlencode(
        review_filter.parameters() | {name: value for name, value in pick.items() if value}
    )
    return f"{reverse('hotel-reviews', args=[review_filter.hotel.pk])}?{query}"


@register.simple_tag
def share_in(share: Share, review_filter: ReviewFilter, **pick: Any) -> str:
    return tags.share(share, behind(review_filter, **pick))


@register.simple_tag
def rating_in(rating: Estimate | None, count: int, review_filter: ReviewFilter) -> str:
    if not rating:
        return "–"
    ratings = ngettext("%(count)s rating", "%(count)s ratings", count) % {"count": f"{count:,}"}
    interval = f"{rating.low:.2f}–{rating.high:.2f}"
    return tags.figure(f"{rating.value:.2f}", interval, ratings, behind(review_filter, rated=1))


@register.filter
def in_month(review_filter: ReviewFilter, summary: Summary) -> ReviewFilter:
    """The part of that month that the scope holds."""
    whole, period = summary.period, review_filter.period
    assert whole.start and whole.end
    start, end = (
        max(whole.start, period.start or whole.start),
        min(whole.end, period.end or whole.end),
    )
    return review_filter.during(Period(start, end))


@register.filter
def in_group(review_filter: ReviewFilter, group: Any) -> ReviewFilter:
    return review_filter.where("source", group.source).where("language", group.language)


@register.filter
def in_words(period: Period) -> str:
    start, end = period.start, period.end
    if start and end:
        show = month if start.day == (end + DAY).day == 1 else day
        return " – ".join(dict.fromkeys([show(start), show(end)]))
    if start:
        return _("From %(day)s") % {"day": day(start)}
    return _("Until %(day)s") % {"day": day(end)} if end else _("All time")


@register.filter
def lookup(mapping: dict[str, Any], key: str) -> Any:
    return mapping.get(key)


@register.filter
def cost(value: float, outcome: str) -> str:
    text = f"{value:.2f}" if outcome == "rating" else f"{100 * value:.1f}"
    return text.replace("-", "−" if float(text) else "")


@register.simple_tag
def trend_points(review_filter: ReviewFilter, months: Sequence[Summary]) -> list[dict[str, Any]]:
    """For the chart. Months with no review are there too, so that a gap shows as one."""
    known = {one.month: one for one in months if one.month}
    points, at = [], min(known)
    while at <= max(known):
        point: dict[str, Any] = {"label": month(at), "lines": [month(at)]}
        if (one := known.get(at)) and (interval := one.positive.interval):
            counts = _("%(hits)s of %(count)s") % vars(one.positive)
            point |= {"value": one.positive.value, "low": interval[0], "high": interval[1]}
            point["lines"] += [
                f"{percent(one.positive.value)}, {counts}",
                "–".join(map(percent, interval)),
            ]
            point["address"] = behind(in_month(review_filter, one))
        points.append(point)
        at = month_start(at, 1)
    return points


@register.simple_tag
def sparkline(shares: Sequence[float | None]) -> str:
    """From 0 to 100%, so that every hotel's is on one scale."""
    points = [
        f"{2 + 6 * at},{26 - 24 * one:.1f}" for at, one in enumerate(shares) if one is not None
    ]
    return format_html(
        '<svg class="spark" viewBox="0 0 70 28" aria-hidden="true"><polyline points="{}"/></svg>',
        " ".join(points),
    )


@register.simple_tag
def bar(value: float | None, of: float | None, kind: str) -> str:
    width = 100 * min(max((value or 0) / of, 0), 1) if of and of > 0 else 0
    return format_html(
        '<svg class="bar {}" aria-hidden="true"><rect width="{}%" height="100%" rx="3"/></svg>',
        *(kind, f"{width:.1f}"),
    )


@register.inclusion_tag("dashboard/sort_heading.html", takes_context=True)
def sort_heading(context: Context, name: str, label: str, first: str = "") -> dict[str, Any]:
    """`first` is "-" for a column that is more often wanted from the highest down."""
    current = context["sort"]
    order = {name: "ascending", f"-{name}": "descending"}.get(current, "none")
    following = {"ascending": f"-{name}", "descending": name, "none": first + name}[order]
    query = context["request"].GET.copy()
    query["sort"], query["page"] = following, "1"
    return {"label": label, "order": order, "query": query.urlencode(), "name": name}
