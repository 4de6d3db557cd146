"""Puts offers on the hotel page, which `reviews` renders and which may not import `listings`."""

from typing import Any

from django.template import Library

from hotelplatform.hotels.models import Hotel
from listings.positioning import hotel_positioning

register = Library()


@register.inclusion_tag("listings/hotel_offers.html")
def hotel_offers(hotel: Hotel) -> dict[str, Any]:
    return {"positions": hotel_positioning(hotel)}
