"""Template tags that show review figures, each as a link to the reviews that it counts."""

from functools import lru_cache
from typing import Any
from urllib.parse import urlencode

from django.template import Context, Library
from django.urls import get_script_prefix, reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from hotelplatform.web import tags
from hotelplatform.web.filters import day, month
from mlcore.statistics.intervals import Estimate, Share
from reviews.figures.meanings import figure_meanings
from reviews.figures.problem_words import (
    concentration_words,
    cost_text,
    cost_words,
    guest_count,
    trend_words,
)
from reviews.figures.problems import Concentration
from reviews.figures.summaries import Summary
from reviews.results.filters import DAY, Period, ReviewFilter
from reviews.results.names import department_name, name_of, problem_name, value_name

register = Library()
register.filter(name_of)
register.filter(problem_name)
register.filter(department_name)
register.filter(value_name)
register.filter("cost", cost_text)
register.filter(guest_count)
register.filter(concentration_words)
register.filter(trend_words)
register.filter(cost_words)
register.simple_tag(figure_meanings)


@register.simple_tag
def reviews_url(review_filter: ReviewFilter, **conditions: Any) -> str:
    """Return the address of the filter's reviews that also meet `conditions`."""
    values = review_filter.parameters() | {
        name: value for name, value in conditions.items() if value
    }
    query = "&".join(_parameter(name, str(value)) for name, value in values.items())
    return f"{_reviews_path(get_script_prefix(), review_filter.hotel.pk)}?{query}"


# A page has hundreds of links that share most of their parts.
@lru_cache(maxsize=128)
def _reviews_path(prefix: str, hotel: int) -> str:
    return reverse("hotel-reviews", args=[hotel])


@lru_cache(maxsize=1024)
def _parameter(name: str, value: str) -> str:
    return urlencode({name: value})


@register.simple_tag
def share_in(share: Share, review_filter: ReviewFilter, **conditions: Any) -> str:
    return tags.share(share, reviews_url(review_filter, **conditions))


@register.simple_tag
def rating_in(rating: Estimate | None, count: int, review_filter: ReviewFilter) -> str:
    if not rating:
        return "–"
    ratings = ngettext("%(count)s rating", "%(count)s ratings", count) % {"count": f"{count:,}"}
    interval = f"{rating.low:.2f}–{rating.high:.2f}"
    address = reviews_url(review_filter, rated=1)
    return tags.figure(f"{rating.value:.2f}", interval, ratings, count, address, _("out of 5"))


@register.filter
def in_month(review_filter: ReviewFilter, summary: Summary) -> ReviewFilter:
    """Narrow the filter to the part of its period that lies in the summary's month."""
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
def part_of(group: Share, whole: Share) -> float | None:
    """Return the share of the whole's reviews that the group wrote."""
    return Share(group.count, whole.count).value


@register.filter
def within(review_filter: ReviewFilter, concentration: Concentration) -> ReviewFilter:
    return review_filter.where(concentration.split, concentration.value)


@register.filter
def during(review_filter: ReviewFilter, period: Period) -> ReviewFilter:
    return review_filter.during(period)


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


@register.inclusion_tag("dashboard/sort_heading.html", takes_context=True)
def sort_heading(context: Context, name: str, label: str, first: str = "") -> dict[str, Any]:
    """Show a heading that sorts its column. With `first="-"`, the first click sorts downwards."""
    current = context["sort"]
    order = {name: "ascending", f"-{name}": "descending"}.get(current, "none")
    following = {"ascending": f"-{name}", "descending": name, "none": first + name}[order]
    query = context["request"].GET.copy()
    query["sort"], query["page"] = following, "1"
    return {"label": label, "order": order, "query": query.urlencode(), "name": name}
