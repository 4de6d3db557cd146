"""Defines what a connector gives: properties, and pages of reviews with their replies."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class RemoteProperty:
    id: str
    name: str


@dataclass(frozen=True)
class RemoteReply:
    text: str
    state: Literal["pending", "published", "rejected"] = "published"
    replied_at: dt.datetime | None = None
    reason: str = ""  # Why the site rejected it.


@dataclass(frozen=True, kw_only=True)
class RemoteReview:
    """Holds a guest's public review. The sync cleans its texts and checks its ratings."""

    id: str  # The service's id for it, which a reply is posted to.
    file_ids: tuple[str, ...] = ()  # What files may call it, such as its reservation's number.
    property_id: str
    property_name: str = ""  # It names a property that the service does not list.
    site: str  # Spelled as in files: "Booking.com", "Airbnb", "Expedia", "Vrbo" or "Google".
    title: str = ""
    text: str = ""
    liked: str = ""
    disliked: str = ""
    rating: float | None = None
    scale: int | None = None
    sub_ratings: dict[str, float] = field(default_factory=dict)  # On the same scale.
    received_at: dt.datetime | None = None  # With a time zone.
    stay_date: dt.date | None = None
    url: str = ""
    reply: RemoteReply | None = None


@dataclass(frozen=True)
class Page:
    reviews: Sequence[RemoteReview]
    ids: Sequence[str]  # Of all its records, including those left out, such as hidden reviews.
    cursor: Any  # JSON with which `pages` resumes after this page.
    unreadable: int = 0  # Records that were malformed. They count as rejected.
    waiting: Sequence[str] | None = None  # If given, it replaces the connector's `waiting`.


@dataclass(frozen=True)
class Token:
    value: str
    lifetime: dt.timedelta
