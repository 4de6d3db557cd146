from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Offer:
    """What describes an offer. Outcomes are left out, so that no feature can follow from one."""

    external_id: str
    host_id: str = ""
    name: str = ""
    description: str = ""
    neighbourhood: str = ""
    property_type: str = ""
    room_type: str = ""
    latitude: float | None = None
    longitude: float | None = None
    accommodates: float | None = None
    bathrooms: float | None = None
    bedrooms: float | None = None
    beds: float | None = None
    price: float | None = None
    minimum_nights: float | None = None
    maximum_nights: float | None = None
    host_listings: float | None = None
    instant_bookable: bool | None = None
    amenities: Sequence[str] = ()
