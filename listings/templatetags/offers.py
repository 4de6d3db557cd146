"""Puts offers on pages. The hotel page needs these, as `reviews` may not import `listings`."""

from functools import cache
from typing import Any

from django.template import Library
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from hotelplatform.hotels.models import Hotel
from hotelplatform.web.filters import percent, translated
from listings.positioning.comparables import our_amenities
from listings.positioning.landscape import Landscape, Point
from listings.positioning.positions import Position, hotel_positioning

register = Library()


@register.simple_tag
def positions_at(hotel: Hotel) -> list[Position]:
    return hotel_positioning(hotel)


@register.filter
def advice(text: str) -> str:
    """A driver or a suggestion, which may end in an amenity's name."""
    verb, _, name = text.partition(": ")
    if name in _chinese_names():
        return translated(f"{verb}: {amenity_name(name)}")
    return translated(text)


@register.filter
def amenity_name(english: str) -> str:
    return _chinese_names().get(english, english) if get_language() == "zh-hans" else english


@register.simple_tag
def market_points(landscape: Landscape) -> dict[str, Any]:
    """For the plot and the map."""
    return {
        "points": list(map(_point, landscape.shown)),
        "medians": [landscape.whole.visit, landscape.whole.rating],
        "names": {
            "visit": _("Chance of a review"),
            "rating": _("Chance of a high rating"),
            "market": _("Market"),
            "own": _("Your offers"),
        },
    }


def _point(point: Point) -> dict[str, Any]:
    lines = [point.name[:80]]
    if point.price:
        lines.append(_("%(price)s a night") % {"price": f"{point.price:,.0f}"})
    if point.visit is not None or point.rating is not None:
        chances = {"visit": percent(point.visit), "rating": percent(point.rating)}
        lines.append(_("Review %(visit)s, high rating %(rating)s") % chances)
    return {
        "lines": lines,
        "place": [point.longitude, point.latitude],
        "chances": [one and round(one, 3) for one in (point.visit, point.rating)],
        "address": reverse("offer", args=[point.pk]) if point.hotel else None,
    }


@cache
def _chinese_names() -> dict[str, str]:
    return {one.en: one.zh or one.en for one in our_amenities().classes.values()}
