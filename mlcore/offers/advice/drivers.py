"""What sets an offer's probabilities apart from those of a typical offer in its market."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from mlcore.graph.amenities import Amenities
from mlcore.graph.offer import Offer
from mlcore.offers.advice.whatif import Change
from mlcore.offers.described import Described
from mlcore.offers.halves import MEMBERS, mean_of
from mlcore.offers.predictor import Predictor

SHOWN = 6
SMALLEST = 0.002
FIELD_LABELS = {
    "name": "Title",
    "description": "Description",
    "amenities": "Range of amenities",
    "price": "Price",
    "minimum_nights": "Minimum nights",
    "maximum_nights": "Maximum nights",
    "instant_bookable": "Instant booking",
    "host_listings": "The host's number of listings",
    **dict.fromkeys(("room_type", "property_type"), "Kind of place"),
    **dict.fromkeys(("accommodates", "bedrooms", "bathrooms", "beds"), "Size"),
    **dict.fromkeys(("neighbourhood", "latitude", "longitude"), "Location"),
}


@dataclass(frozen=True)
class Driver:
    factor: str
    effect: float  # On the probability, against the same offer with this made typical.
    low: float
    high: float


def drivers_of(predictor: Predictor, offer: Offer) -> dict[str, list[Driver]]:
    """Per task, the largest first."""
    space, [voters], [described] = (
        predictor.model.space,
        predictor.voters([offer]),
        predictor.describe([offer]),
    )
    row = space.rows([described])
    names = _amenity_names(predictor.knowledge.amenities, described)
    drivers = {}
    for task in predictor.model.advising:
        classifier = predictor.model.classifiers[task]
        log_odds = float(mean_of(classifier.log_odds(space, row)[0], voters))
        sums: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(MEMBERS))
        columns = space.linear_columns + space.tree_columns
        for (field, tag), shifts in zip(columns, classifier.contributions(space, row), strict=True):
            if described.states(field):
                sums[(field == "amenities" and names.get(tag)) or FIELD_LABELS[field]] += shifts
        changes = {label: Change.of(log_odds, -shifts, voters) for label, shifts in sums.items()}
        found = [Driver(label, -one.change, -one.high, -one.low) for label, one in changes.items()]
        found.sort(key=lambda driver: -abs(driver.effect))
        drivers[task] = [driver for driver in found[:SHOWN] if abs(driver.effect) >= SMALLEST]
    return drivers


def _amenity_names(amenities: Amenities, described: Described) -> dict[str, str]:
    return {
        one.iri: f"{'Has' if one.iri in described.facts.amenities else 'Lacks'}: {one.en}"
        for one in amenities.classes.values()
        if not one.is_group
    }
