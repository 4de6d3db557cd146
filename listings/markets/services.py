"""Stores what an operator chooses for a market, and asks for its listings to be scored."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from hotelplatform.accounts.models import Organisation
from hotelplatform.runs.services import request_run
from listings.models import Boundaries, Market, Ontology
from mlcore.errors import UserError
from mlcore.graph.amenities import Amenity


def score_soon(organisation: Organisation) -> None:
    request_run(organisation, "score_listings")


def store_boundaries(market: Market, geojson: dict[str, Any]) -> None:
    Boundaries.objects.update_or_create(
        organisation=market.organisation, market=market, defaults={"geojson": geojson}
    )


def set_labelling(market: Market, high_rating: float | None, min_reviews: int | None) -> None:
    """Set what counts as highly rated, from the next training on."""
    if high_rating is not None and not 1 < high_rating <= 5:
        raise UserError("The high rating must be above 1 and at most 5.")
    if min_reviews is not None and not 1 <= min_reviews <= 10_000:
        raise UserError("The number of reviews must be from 1 to 10,000.")
    market.high_rating = high_rating or market.high_rating
    market.min_reviews = min_reviews or market.min_reviews
    market.save(update_fields=["high_rating", "min_reviews"])


def store_ontology(organisation: Organisation, classes: Sequence[Amenity]) -> None:
    stored = {"classes": [asdict(amenity) for amenity in classes]}
    Ontology.objects.update_or_create(organisation=organisation, defaults=stored)
