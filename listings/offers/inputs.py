"""What the API and the commands take about offers."""

from typing import Any

from hotelplatform.api.fields import (
    Flag,
    Id,
    Input,
    Items,
    Label,
    Number,
    OutsideId,
    PageQuery,
    Text,
)
from listings.limits import MAX_TEXT

MAX_AMENITIES = 500
MAX_NUMBER = 1e12


def _number(least: float, most: float = MAX_NUMBER, **options: Any) -> Number:
    return Number(required=False, allow_null=True, min_value=least, max_value=most, **options)


def _amenities() -> Items:
    return Items(child=Label(max_length=1000), max_length=MAX_AMENITIES, required=False)


class Editable(Input):
    name = Label(required=False, allow_blank=True, max_length=MAX_TEXT)
    description = Text(required=False, allow_blank=True, max_length=MAX_TEXT)
    amenities = _amenities()
    price = _number(0.01, help_text="A night, in the market's currency.")
    minimum_nights = _number(1)
    maximum_nights = _number(1)
    instant_bookable = Flag(required=False)

    def validate_amenities(self, labels: list[str]) -> list[str]:
        return sorted(set(labels))


class EditSerializer(Editable):
    """What is left out stays as it is."""

    add_amenities = _amenities()
    remove_amenities = _amenities()


class OfferFieldsSerializer(Editable):
    """In Inside Airbnb's terms. For what is left out, the model assumes what is usual."""

    room_type = Label(required=False, allow_blank=True)
    property_type = Label(required=False, allow_blank=True)
    neighbourhood = Label(required=False, allow_blank=True)
    latitude = _number(-90, 90)
    longitude = _number(-180, 180)
    accommodates = _number(1)
    bedrooms = _number(0)
    beds = _number(0)
    bathrooms = _number(0)
    host_listings = _number(1, help_text="The host's, in this market.")


class NewOfferSerializer(OfferFieldsSerializer):
    hotel = Id()
    market = Id()
    listing = OutsideId(source="external_id", required=False, help_text="Your own id for it.")


class OfferQuery(PageQuery):
    hotel = Id(required=False)
    market = Id(required=False)
    listing = OutsideId(required=False)


class ClaimSerializer(Input):
    market = Id()
    listing = OutsideId(help_text="Its id in the market's file.")
