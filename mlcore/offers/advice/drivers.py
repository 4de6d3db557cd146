"""Finds what sets an offer's probabilities apart from those of a typical offer in its market."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from mlcore.graph.amenities import Amenities
from mlcore.graph.offer import Offer
from mlcore.messages import Message
from mlcore.offers.advice.whatif import Change
from mlcore.offers.described import Described
from mlcore.offers.ensemble.halves import MEMBERS, mean_of
from mlcore.offers.predictor import Predictor

SHOWN = 6
SMALLEST = 0.002
FIELD_LABELS = {
    "name": Message("Title"),
    "description": Message("Description"),
    "amenities": Message("Range of amenities"),
    "price": Message("Price"),
    "minimum_nights": Message("Minimum nights"),
    "maximum_nights": Message("Maximum nights"),
    "instant_bookable": Message("Instant booking"),
    "host_listings": Message("The host's number of listings"),
    **dict.fromkeys(("room_type", "property_type"), Message("Kind of place")),
    **dict.fromkeys(("accommodates", "bedrooms", "bathrooms", "beds"), Message("Size")),
    **dict.fromkeys(("neighbourhood", "latitude", "longitude"), Message("Location")),
}


@dataclass(frozen=True)
class Driver:
    factor: str
    effect: float  # How much lower the probability would be if this factor were typical.
    low: float
    high: float


def drivers_of(predictor: Predictor, offer: Offer) -> dict[str, list[Driver]]:
    """Return the drivers of each task, the largest first."""
    space = predictor.model.space
    [voters], [described] = predictor.voters([offer]), predictor.describe([offer])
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
        found = [Driver(label, -gap.change, -gap.high, -gap.low) for label, gap in changes.items()]
        found.sort(key=lambda driver: -abs(driver.effect))
        drivers[task] = [driver for driver in found[:SHOWN] if abs(driver.effect) >= SMALLEST]
    return drivers


def _amenity_names(amenities: Amenities, described: Described) -> dict[str, str]:
    return {
        amenity.iri: Message("Has: {amenity}", amenity=amenity.en)
        if amenity.iri in described.facts.amenities
        else Message("Lacks: {amenity}", amenity=amenity.en)
        for amenity in amenities.classes.values()
        if not amenity.is_group
    }
