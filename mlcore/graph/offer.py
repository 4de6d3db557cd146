"""An offer as the models receive it, and the cleaning of its texts."""

import html
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

# Snapshots from May 2023 to January 2024 put the rating in the name: "Home · ★4.78 · 2 beds".
# A spreadsheet can turn the marks into / and * or ?. Hosts type the likes of "4.9★" themselves.
_STANDING = re.compile(
    r" (?:Â?·|/|\?) (?:[★*?]|â˜…) ?(?:\d[.,]\d+|New\b)"
    r"|[★☆⭐]\ufe0f? ?(?:[1-5][.,]\d+|New\b)(?! ?(?:bath|bed|km|mi))"
    r"|\b(?:rated )?[1-5][.,]\d\d? ?(?:[★☆⭐*]\ufe0f?|/ ?5\b|stars?\b)"
    r"|\brated [1-5][.,]\d\d?\b|\bsuper ?hosts?\b|\bguest favou?rite\b",
    re.IGNORECASE,
)
SHARED_OPENING = 100  # Characters.
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


@dataclass(frozen=True)
class Offer:
    """Describes an offer. Outcomes are left out, so that no feature can follow from one."""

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

    @property
    def plain_name(self) -> str:
        return plain_text(without_standing(self.name))

    @property
    def plain_description(self) -> str:
        return plain_text(self.description)

    @property
    def text(self) -> str:
        return ". ".join(filter(None, (self.plain_name, self.plain_description)))

    @property
    def host(self) -> str:
        """Identify the host. With no id, listings whose descriptions begin alike share one."""
        if self.host_id or len(self.description) < SHARED_OPENING:
            return self.host_id or f"listing {self.external_id}"
        return f"opening {zlib.crc32(self.description[:SHARED_OPENING].encode())}"

    @property
    def point(self) -> tuple[float, float] | None:
        if self.latitude is None or self.longitude is None:
            return None
        return self.latitude, self.longitude


def without_standing(text: str) -> str:
    """Remove ratings and badges, which would give away the outcome."""
    return _STANDING.sub("", text)


def plain_text(markup: str) -> str:
    return " ".join(html.unescape(_TAG.sub(" ", markup)).split())
