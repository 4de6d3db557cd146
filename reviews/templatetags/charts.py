"""Template tags that draw review figures: the monthly trend, sparklines and bars."""

from collections.abc import Sequence
from typing import Any

from django.template import Library
from django.utils.html import format_html
from django.utils.translation import gettext as _

from hotelplatform.web.filters import month, percent
from hotelplatform.web.tags import counted
from reviews.figures.summaries import Summary
from reviews.results.filters import ReviewFilter, month_start
from reviews.templatetags.figures import in_month, reviews_url

register = Library()


@register.simple_tag
def trend_points(review_filter: ReviewFilter, months: Sequence[Summary]) -> list[dict[str, Any]]:
    """Return the trend chart's points. A month with no review has one too, to show as a gap."""
    summaries = {summary.month: summary for summary in months if summary.month}
    points, current = [], min(summaries)
    while current <= max(summaries):
        point: dict[str, Any] = {"label": month(current), "lines": [month(current)]}
        if (summary := summaries.get(current)) and (interval := summary.positive.interval):
            point |= {"value": summary.positive.value, "low": interval[0], "high": interval[1]}
            point["lines"] += [
                f"{percent(summary.positive.value)}, {counted(summary.positive)}",
                _("likely %(interval)s") % {"interval": "–".join(map(percent, interval))},
            ]
            point["address"] = reviews_url(in_month(review_filter, summary))
        points.append(point)
        current = month_start(current, 1)
    return points


@register.simple_tag
def sparkline(shares: Sequence[float | None]) -> str:
    """Draw monthly shares from 0 to 100%, so that all hotels are on one scale."""
    points = [
        f"{2 + 6 * x},{26 - 24 * share:.1f}" for x, share in enumerate(shares) if share is not None
    ]
    return format_html(
        '<svg class="spark" viewBox="0 0 70 28" aria-hidden="true"><polyline points="{}"/></svg>',
        " ".join(points),
    )


@register.simple_tag
def bar(value: float | None, full: float | None, kind: str) -> str:
    width = 100 * min(max((value or 0) / full, 0), 1) if full and full > 0 else 0
    return format_html(
        '<svg class="bar {}" aria-hidden="true"><rect width="{}%" height="100%" rx="3"/></svg>',
        kind,
        f"{width:.1f}",
    )
