"""Where one's own offers stand in their markets. It reads stored predictions, and no model."""

import statistics
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from hotelplatform.accounts.models import Organisation
from hotelplatform.hotels.models import Hotel
from hotelplatform.registry.models import ModelVersion
from listings.models import Listing, Prediction
from listings.offers.queries import own_offers
from listings.positioning.comparables import Comparison, comparison_of
from listings.positioning.experience import Experience, experience_of
from listings.prediction.queries import market_versions
from mlcore.offers.labels import TASKS

CAVEAT = (
    "Drivers, suggestions and what-if results are associations in this market's data. "
    "They do not show that making a change causes the difference."
)


@dataclass(frozen=True)
class Standing:
    """One of an offer's probabilities, against those of all listings in its market."""

    probability: float
    percentile: int
    market_median: float
    market_listings: int
    beats_chance: bool


@dataclass(frozen=True)
class Position:
    listing: Listing
    version: ModelVersion | None
    prediction: Prediction | None
    visit: Standing | None = None
    rating: Standing | None = None
    hotels: Collection[int] | None = None  # Whose reviews its reader may see. None for all.

    @property
    def status(self) -> str:
        if self.prediction:
            return "outside" if self.outside else "scored"
        return "pending" if self.version else "no_model"

    @property
    def outside(self) -> list[str]:
        return self.prediction.outside if self.prediction else []

    @property
    def advice(self) -> dict[str, Any] | None:
        return self.prediction.advice if self.prediction else None

    @cached_property
    def comparison(self) -> Comparison:
        return comparison_of(self.listing)

    @cached_property
    def experience(self) -> Experience:
        return experience_of(self.listing, self.hotels)


@dataclass(frozen=True)
class HotelStanding:
    """The mean percentiles of a hotel's scored offers, where the model beats chance."""

    offers: int
    visit: int | None
    rating: int | None

    @property
    def overall(self) -> float | None:
        known = [one for one in (self.visit, self.rating) if one is not None]
        return statistics.fmean(known) if known else None


def hotel_standings(organisation: Organisation) -> dict[int | None, HotelStanding]:
    own = Listing.objects.of(organisation).exclude(hotel=None).only("market", "hotel")
    by_hotel = defaultdict(list)
    for position in positions_of(organisation, own):
        by_hotel[position.listing.hotel_id].append(position)

    def mean(standings: Iterable[Standing | None]) -> int | None:
        known = [one.percentile for one in standings if one and one.beats_chance]
        return round(statistics.fmean(known)) if known else None

    return {
        hotel: HotelStanding(len(some), mean(p.visit for p in some), mean(p.rating for p in some))
        for hotel, some in by_hotel.items()
    }


def hotel_positioning(hotel: Hotel) -> list[Position]:
    return positions_of(hotel.organisation, own_offers(hotel.organisation).filter(hotel=hotel))


def position_of(listing: Listing, hotels: Collection[int] | None = None) -> Position:
    return replace(positions_of(listing.organisation, [listing])[0], hotels=hotels)


def positions_of(organisation: Organisation, listings: Iterable[Listing]) -> list[Position]:
    own, versions = list(listings), market_versions(organisation)
    stored = Prediction.objects.filter(listing__in=own, model_version__in=versions.values())
    predictions = {one.listing_id: one for one in stored}
    markets = {
        pk: _columns(versions[pk]) for pk in {one.market_id for one in own} & versions.keys()
    }
    positions = []
    for listing in own:
        standings: list[Standing | None] = [None, None]
        if (prediction := predictions.get(listing.pk)) and not prediction.outside:
            chances = (prediction.visit, prediction.rating)
            blind = versions[listing.market_id].card["no_better_than_chance"]
            beats_chance = [task not in blind for task in TASKS]
            standings = list(map(_standing, chances, markets[listing.market_id], beats_chance))
        visit, rating = standings
        positions.append(
            Position(listing, versions.get(listing.market_id), prediction, visit, rating)
        )
    return positions


def _columns(version: ModelVersion) -> list[list[float]]:
    market = Prediction.objects.filter(model_version=version, listing__is_entered=False)
    rows = market.values_list(*TASKS)
    return [sorted(row[at] for row in rows if row[at] is not None) for at in range(len(TASKS))]


def _standing(
    probability: float | None, market: list[float], beats_chance: bool
) -> Standing | None:
    if probability is None or not market:
        return None
    rank = (bisect_left(market, probability) + bisect_right(market, probability)) / 2
    return Standing(
        probability,
        round(100 * rank / len(market)),
        (market[len(market) // 2] + market[(len(market) - 1) // 2]) / 2,
        len(market),
        beats_chance,
    )
