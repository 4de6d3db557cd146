"""What a market covers. Past it, a model has nothing to go on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from mlcore.geography import kilometres
from mlcore.offers.described import Described
from mlcore.offers.features import FeatureSpace

MAX_KILOMETRES = 25
CELL_DEGREES = 0.1
BOUNDED = ("price", "accommodates", "bedrooms")
MARGIN = 3  # Times the range that holds 99% of the market.
MIN_KNOWN_WORDS = 0.25
MIN_CHARACTERS = 40  # To judge a description's words by.


@dataclass(frozen=True)
class Extent:
    cells: list[list[float]]  # One listing's place in each cell of a grid that has any.
    ranges: dict[str, list[float]]
    usual_fields: int  # How many fields the middle listing states.
    usual_known_words: float

    @classmethod
    def fit(cls, market: Sequence[Described], space: FeatureSpace) -> Self:
        cells = {
            (point[0] // CELL_DEGREES, point[1] // CELL_DEGREES): list(point)
            for one in market
            if (point := _point(one))
        }
        ranges = {
            name: np.quantile(
                [one.facts.numbers[name] for one in market if one.states(name)], [0.005, 0.995]
            ).tolist()
            for name in BOUNDED
            if name in space.fields
        }
        stated = np.median([sum(map(one.states, space.fields)) for one in market])
        known = np.median([space.known_share(one) for one in market[:: len(market) // 200 + 1]])
        return cls(
            list(cells.values()) if space.measures.centre else [], ranges, int(stated), known
        )

    def beyond(self, one: Described, space: FeatureSpace) -> list[str]:
        """Why the offer is far outside the market, if it is."""
        reasons = []
        if (point := _point(one)) and self.cells:
            distances = (kilometres(point, (north, east)) for north, east in self.cells)
            if not any(distance <= MAX_KILOMETRES for distance in distances):
                reasons.append(f"It is over {MAX_KILOMETRES} km from the market's listings.")
        for name, (low, high) in self.ranges.items():
            value, label = one.facts.numbers.get(name, low), name.replace("accommodates", "guests")
            if value > MARGIN * max(high, 1) or (name == "price" and value < low / MARGIN):
                reasons.append(f"{label.title()} {value:g}: the market has {low:g} to {high:g}.")
        is_long = len(one.facts.words.get("description", "")) >= MIN_CHARACTERS
        if is_long and space.known_share(one) < MIN_KNOWN_WORDS * self.usual_known_words:
            reasons.append("Its description is in words that the market does not use.")
        if 2 * sum(map(one.states, space.fields)) < self.usual_fields:
            reasons.append("It states under half of what the market's listings do.")
        return reasons


def _point(one: Described) -> tuple[float, float] | None:
    if one.states("latitude") and one.states("longitude"):
        return one.facts.numbers["latitude"], one.facts.numbers["longitude"]
    return None
