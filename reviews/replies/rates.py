"""Counts how many reviews were answered, and how soon.

The denominator is the reviews with words that are dated in the period. A reply with no known time
counts for the rate only. Reviews that expire are left out, as from every figure.
"""

import datetime as dt
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.utils import timezone
from numpy.typing import NDArray

from hotelplatform.accounts.models import Organisation
from hotelplatform.hotels.models import Hotel
from mlcore.statistics.intervals import Share
from reviews.replies.tallies import Tallies, pooled_tallies, read_tallies, recent_tallies
from reviews.results.filters import DAY, Period

RECENT_DAYS = 90


@dataclass(eq=False)
class ResponseRate:
    tallies: list[NDArray[Any]]

    @cached_property
    def reviews(self) -> int:
        return sum(int(tally["reviews"].sum()) for tally in self.tallies)

    @cached_property
    def answered(self) -> int:
        return sum(int(tally["answered"].sum()) for tally in self.tallies)

    @cached_property
    def waits(self) -> NDArray[np.float64]:
        """Return the seconds that each reply with a known time took."""
        parts = [tally["wait"] for tally in self.tallies]
        waits: NDArray[np.float64] = np.concatenate([np.empty(0), *parts])
        return waits[~np.isnan(waits)]

    @property
    def share(self) -> Share:
        return Share(self.answered, self.reviews)

    @property
    def median_wait(self) -> dt.timedelta | None:
        return dt.timedelta(seconds=float(np.median(self.waits))) if len(self.waits) else None


@dataclass(frozen=True)
class ResponseRates:
    overall: ResponseRate
    by_hotel: dict[int, ResponseRate]  # It has every hotel that was asked for.
    sources: list[tuple[str, ResponseRate]]  # The busiest comes first. A blank is no source.


def last_days(days: int = RECENT_DAYS) -> Period:
    return Period(timezone.localdate() - days * DAY)


def response_rates(hotel_ids: Collection[int], period: Period) -> ResponseRates:
    return _rates(hotel_ids, read_tallies(hotel_ids, period))


def recent_rates(
    organisation: Organisation, hotel_ids: Collection[int], days: int
) -> ResponseRates:
    """Return the rates of the last days from the cache."""
    return _rates(hotel_ids, recent_tallies(organisation, hotel_ids, days))


def pooled_rates(organisation: Organisation, hotels: QuerySet[Hotel], days: int) -> ResponseRates:
    """Return the rates of the last days in all and by source, but not by hotel."""
    return _rates((), pooled_tallies(organisation, hotels, days))


def _rates(hotel_ids: Collection[int], tallies: Tallies) -> ResponseRates:
    by_hotel = {pk: ResponseRate([]) for pk in hotel_ids}
    by_source, spellings = dict[str, ResponseRate](), dict[str, str]()
    for hotel, source in sorted(tallies):
        name = spellings.setdefault(source.casefold(), source)
        by_source.setdefault(name, ResponseRate([])).tallies.append(tallies[hotel, source])
        if hotel in by_hotel:
            by_hotel[hotel].tallies.append(tallies[hotel, source])
    busiest = sorted(by_source.items(), key=lambda item: (-item[1].reviews, item[0]))
    return ResponseRates(ResponseRate(list(tallies.values())), by_hotel, busiest)
