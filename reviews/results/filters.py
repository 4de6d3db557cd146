"""Describes which of a hotel's reviews a figure is about: a period, and values of the splits. A
split is a column that groups guests, such as the language. filtersets.py reads these from a URL.
"""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self
from urllib.parse import urlencode

from django.db.models import Q
from django.utils import timezone

from hotelplatform.common.searching import equals
from hotelplatform.hotels.models import Hotel

SPLITS = ("language", "source", "trip_type", "room_type")
UNSTATED = "-"  # It stands for a blank in a URL, where an empty value means no filter.
DEFAULT_MONTHS = 12
RECENT_MONTHS = 3
RECENT, DEFAULT_PRESET, ALL_TIME = "recent", "year", "all"
DAY = dt.timedelta(days=1)


def month_start(day: dt.date, later: int = 0) -> dt.date:
    year, month = divmod(day.year * 12 + day.month - 1 + later, 12)
    return dt.date(year, month + 1, 1)


@dataclass(frozen=True)
class Period:
    """A period includes both of its ends. With neither, it holds undated reviews too."""

    start: dt.date | None = None
    end: dt.date | None = None

    @classmethod
    def of_months(cls, last: dt.date, count: int = 1) -> Self:
        """Return whole months, so that a review dated only by its month falls where it belongs."""
        return cls(month_start(last, 1 - count), month_start(last, 1) - DAY)

    @property
    def condition(self) -> Q:
        ends = {"date__gte": self.start, "date__lte": self.end}
        return Q(**{lookup: day for lookup, day in ends.items() if day})

    def overlaps(self, other: "Period") -> bool:
        start = max(self.start or dt.date.min, other.start or dt.date.min)
        return start <= min(self.end or dt.date.max, other.end or dt.date.max)

    def parameters(self, prefix: str = "") -> dict[str, str]:
        return {f"{prefix}start": str(self.start or ""), f"{prefix}end": str(self.end or "")}


@dataclass(frozen=True)
class Extent:
    """An extent counts a hotel's reviews and dates the last. Default periods end at that date."""

    reviews: int
    dated: int
    last_date: dt.date | None  # It ignores future dates, which are mistyped.

    @property
    def undated(self) -> int:
        return self.reviews - self.dated

    @property
    def default(self) -> Period:
        return self.year if self.last_date and self.dated >= self.undated else Period()

    @property
    def last_month(self) -> dt.date:
        return month_start(self.last_date or timezone.localdate())

    @property
    def year(self) -> Period:
        return Period.of_months(self.last_month, DEFAULT_MONTHS)

    @property
    def recent(self) -> Period:
        return Period.of_months(self.last_month, RECENT_MONTHS)

    @property
    def presets(self) -> dict[str, Period]:
        """Return the periods that the portfolio offers by name, whose figures are stored."""
        return {RECENT: self.recent, DEFAULT_PRESET: self.default, ALL_TIME: Period()}

    @property
    def earlier(self) -> Period:
        last = month_start(self.last_month, -RECENT_MONTHS)
        return Period.of_months(last, DEFAULT_MONTHS - RECENT_MONTHS)


def latest_possible_date() -> dt.date:
    return timezone.localdate() + DAY  # Somewhere it is tomorrow already.


def splits_condition(splits: Mapping[str, str]) -> Q:
    condition = Q()
    for name, value in splits.items():
        fits = equals(name, value) if name == "source" else Q((name, value))
        condition &= fits | Q((name, "")) if value == UNSTATED else fits
    return condition


@dataclass(frozen=True)
class ReviewFilter:
    hotel: Hotel
    period: Period = Period()
    splits: Mapping[str, str] = field(default_factory=dict)  # Its keys are among SPLITS.

    @property
    def condition(self) -> Q:
        return Q(hotel=self.hotel) & self.period.condition & splits_condition(self.splits)

    def during(self, period: Period) -> "ReviewFilter":
        return replace(self, period=period)

    def where(self, split: str, value: str) -> "ReviewFilter":
        return replace(self, splits={**self.splits, split: value or UNSTATED})

    def parameters(self) -> dict[str, str]:
        return {**self.period.parameters(), **self.splits}

    @property
    def query(self) -> str:
        return urlencode(self.parameters())
