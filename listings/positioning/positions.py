"""Places own offers within their markets. It reads stored predictions, and loads no model."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

from hotelplatform.accounts.models import Organisation
from hotelplatform.registry.models import ModelVersion
from listings.models import Listing, Prediction
from listings.offers.queries import own_offers
from listings.positioning.advice import believable
from listings.positioning.comparables import Comparison, comparison_of
from listings.positioning.experience import Experience, experiences_of
from listings.positioning.outlook import Outlook, outlook_of
from listings.positioning.priorities import Priority, is_badly_rated, priorities_of
from listings.prediction.queries import condition_of, lacks_price_and_demand, market_versions
from listings.prediction.summaries import Distribution, Summary, summary_of
from mlcore.messages import Message

CAVEAT = Message(
    "These gains and losses are patterns among this market's listings. "
    "They do not prove that making a change causes the difference."
)


@dataclass(frozen=True)
class Standing:
    """Ranks one of an offer's two probabilities among those of all listings in its market."""

    probability: float
    percentile: int
    market_median: float
    market_listings: int
    beats_chance: bool
    condition: str  # Which listings the probability speaks of.


@dataclass(frozen=True)
class Position:
    listing: Listing
    version: ModelVersion | None
    prediction: Prediction | None
    summary: Summary  # Of its market.
    experiences: Callable[[], dict[Listing, Experience]]  # Of all offers in the same list.
    hotels: Collection[int] | None = None  # Those that its reader may see. None for all.

    @property
    def status(self) -> str:
        if self.prediction:
            return "outside" if self.outside else "scored"
        return "pending" if self.version else "no_model"

    @property
    def outside(self) -> list[str]:
        return self.prediction.outside if self.prediction else []

    @property
    def hints(self) -> list[str]:
        return self.prediction.hints if self.prediction else []

    @property
    def needs_training(self) -> bool:
        return lacks_price_and_demand(self.version)

    @cached_property
    def visit(self) -> Standing | None:
        return self._standing("visit", self.summary.visit)

    @cached_property
    def rating(self) -> Standing | None:
        return self._standing("rating", self.summary.rating)

    @cached_property
    def outlook(self) -> Outlook:
        return outlook_of(self.listing, self.prediction)

    @cached_property
    def advice(self) -> dict[str, Any] | None:
        stored = self.prediction.advice if self.prediction else None
        return believable(stored, self.listing, self.is_badly_rated) if stored else None

    @property
    def is_badly_rated(self) -> bool:
        return is_badly_rated(self.listing, self.summary.stars)

    @cached_property
    def comparison(self) -> Comparison:
        return comparison_of(self.listing, self.hotels)

    @cached_property
    def experience(self) -> Experience:
        return self.experiences()[self.listing]

    @cached_property
    def priorities(self) -> list[Priority]:
        return priorities_of(
            self.listing, self.outlook, self.summary.stars, self.comparison, self.experience
        )

    def _standing(self, task: str, market: Distribution | None) -> Standing | None:
        probability = getattr(self.prediction, task, None)
        if probability is None or self.outside or not market or not self.version:
            return None
        return Standing(
            probability,
            market.percentile(probability),
            market.median,
            market.listings,
            task not in self.version.card["no_better_than_chance"],
            condition_of(task, self.version),
        )


@dataclass(frozen=True)
class HotelStanding:
    """Sums up a hotel's offers. Both occupancies are means, over the offers that have one."""

    offers: int
    occupancy: float | None  # By their own reviews.
    expected_occupancy: float | None
    above: int  # The offers that are priced above their range.
    below: int


def hotel_standings(organisation: Organisation) -> dict[int | None, HotelStanding]:
    own = list(own_offers(organisation).defer("name", "description", "amenities"))
    predictions = _active_predictions(own, market_versions(organisation).values(), "advice")
    by_hotel = defaultdict(list)
    for listing in own:
        by_hotel[listing.hotel_id].append(outlook_of(listing, predictions.get(listing.pk)))
    return {hotel: standing_of(outlooks) for hotel, outlooks in by_hotel.items()}


def standing_of(outlooks: Collection[Outlook]) -> HotelStanding:
    actual = [outlook.actual.occupancy for outlook in outlooks if outlook.actual]
    # Where some offers have reviews to go by, only those are set against what was expected.
    compared = [outlook for outlook in outlooks if outlook.actual or not actual]
    expected = [outlook.expected.occupancy.typical for outlook in compared if outlook.expected]
    sides = [outlook.price_position for outlook in outlooks]
    return HotelStanding(
        len(outlooks),
        statistics.fmean(actual) if actual else None,
        statistics.fmean(expected) if len(expected) == len(compared) > 0 else None,
        sides.count("above"),
        sides.count("below"),
    )


def position_of(listing: Listing, hotels: Collection[int] | None = None) -> Position:
    return positions_of(listing.organisation, [listing], hotels)[0]


def positions_of(
    organisation: Organisation, listings: Iterable[Listing], hotels: Collection[int] | None = None
) -> list[Position]:
    if not (own := list(listings)):
        return []
    versions = market_versions(organisation)
    predictions = _active_predictions(own, versions.values())
    markets = {listing.market_id: listing.market for listing in own}
    summaries = {pk: summary_of(market, versions.get(pk)) for pk, market in markets.items()}
    experiences = cache(partial(experiences_of, organisation, own, hotels))
    return [
        Position(
            listing,
            versions.get(listing.market_id),
            predictions.get(listing.pk),
            summaries[listing.market_id],
            experiences,
            hotels,
        )
        for listing in own
    ]


def _active_predictions(
    listings: list[Listing], versions: Iterable[ModelVersion], *deferred: str
) -> dict[int, Prediction]:
    active = {version.pk for version in versions}
    # Asked for the versions too, SQLite would read all of their predictions.
    stored = Prediction.objects.filter(listing__in=listings).defer(*deferred)
    return {row.listing_id: row for row in stored if row.model_version_id in active}
