"""Reads markets, and where a hotel's offers stand in them."""

import statistics
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, Prefetch, QuerySet
from django.shortcuts import get_object_or_404

from hotelplatform.accounts.models import Organisation
from hotelplatform.hotels.models import Hotel
from hotelplatform.intake.values import clean_name
from hotelplatform.registry.models import ModelVersion
from hotelplatform.registry.queries import active_versions
from listings.models import Listing, Market, Prediction
from mlcore.errors import UserError

TASK = "offers"


@dataclass(frozen=True)
class Standing:
    """One of an offer's probabilities, against those of all listings in its market."""

    probability: float
    percentile: int
    market_median: float
    market_listings: int


@dataclass(frozen=True)
class Position:
    listing: Listing
    version: ModelVersion | None
    visit: Standing | None = None
    rating: Standing | None = None

    @property
    def status(self) -> str:
        return "scored" if self.visit else "pending" if self.version else "no_model"


def market_named(organisation: Organisation, name: str) -> Market:
    if market := Market.objects.of(organisation).filter(name=clean_name(name)).first():
        return market
    raise UserError(
        f"{organisation.slug} has no market {name!r}. Create it with `import_listings`."
    )


def market_or_404(organisation: Organisation, pk: int) -> Market:
    return get_object_or_404(Market.objects.of(organisation), pk=pk)


def market_versions(organisation: Organisation) -> dict[int, ModelVersion]:
    """The active model of each market that has one."""
    return {int(scope): one for scope, one in active_versions(organisation, TASK).items()}


def require_version(market: Market) -> ModelVersion:
    if version := market_versions(market.organisation).get(market.pk):
        return version
    raise UserError(f"{market.name} has no model yet. Run `train_offers`.")


def unscored_listings(organisation: Organisation, version: ModelVersion) -> QuerySet[Listing]:
    scored = Prediction.objects.filter(listing=OuterRef("pk"), model_version=version)
    listings = Listing.objects.of(organisation).filter(market=int(version.scope))
    return listings.exclude(Exists(scored))


def exported_listings(market: Market) -> Iterator[dict[str, Any]]:
    version = market_versions(market.organisation).get(market.pk)
    active = Prediction.objects.filter(model_version=version)
    listings = market.listings.select_related("hotel").prefetch_related(
        Prefetch("predictions", active)
    )
    for listing in listings.order_by("pk").iterator(chunk_size=500):
        chances = [{"visit": one.visit, "rating": one.rating} for one in listing.predictions.all()]
        yield {
            "id": listing.external_id,
            "name": listing.name,
            "hotel": listing.hotel.name if listing.hotel else None,
            "price": listing.price,
            "rating": listing.rating,
            "amenities": listing.amenities,
            "prediction": chances[0] if chances else None,
        }


def hotel_positioning(hotel: Hotel) -> list[Position]:
    own = Listing.objects.of(hotel.organisation).filter(hotel=hotel).select_related("market")
    versions = market_versions(hotel.organisation)
    standings = {}
    for market_id in {listing.market_id for listing in own} & versions.keys():
        ids = [listing.pk for listing in own if listing.market_id == market_id]
        standings.update(_standings(versions[market_id], ids))
    return [
        Position(listing, versions.get(listing.market_id), *standings.get(listing.pk, ()))
        for listing in sorted(own, key=lambda listing: listing.pk)
    ]


def _standings(version: ModelVersion, ids: list[int]) -> dict[int, list[Standing]]:
    predictions = Prediction.objects.filter(model_version=version)
    chances = {pk: pair for pk, *pair in predictions.values_list("listing", "visit", "rating")}
    columns = [sorted(column) for column in zip(*chances.values(), strict=True)]
    return {pk: list(map(_standing, chances[pk], columns)) for pk in ids if pk in chances}


def _standing(probability: float, market: list[float]) -> Standing:
    rank = (bisect_left(market, probability) + bisect_right(market, probability)) / 2
    return Standing(
        probability, round(100 * rank / len(market)), statistics.median(market), len(market)
    )
