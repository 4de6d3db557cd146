"""What a market covers. Past it, a model has nothing to go on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Self

import numpy as np

from mlcore.geography import kilometres
from mlcore.offers.described import Described
from mlcore.offers.features import FeatureSpace

MAX_KILOMETRES = 25
CELL_DEGREES = 0.1
MIN_HOSTS = 3  # Within two cells.
BOUNDED = {
    "price": "Price",
    "accommodates": "Guests",
    "bedrooms": "Bedrooms",
    "minimum_nights": "Minimum nights",
}
ORDINARY = {"bedrooms": 3, "minimum_nights": 31}  # Never far outside any market.
MARGIN = 3  # Times the range that holds 99% of the market.
MIN_KNOWN_WORDS = 0.25
MIN_CHARACTERS = 40  # To judge a description's words by.


@dataclass(frozen=True)
class Extent:
    cells: list[list[float]]  # One listing's place in each settled cell of a grid.
    ranges: dict[str, list[float]]
    usual_fields: int  # How many fields the middle listing states.
    usual_known_words: float

    @classmethod
    def fit(cls, market: Sequence[Described], hosts: Sequence[str], space: FeatureSpace) -> Self:
        ranges = {
            name: np.quantile(
                [one.facts.numbers[name] for one in market if one.states(name)], [0.005, 0.995]
            ).tolist()
            for name in BOUNDED
            if name in space.fields
        }
        stated = np.median([sum(map(one.states, space.fields)) for one in market])
        known = np.median([space.known_share(one) for one in market[:: len(market) // 200 + 1]])
        cells = _settled_cells(market, hosts) if space.measures.centre else []
        return cls(cells, ranges, int(stated), float(known))

    def beyond(self, one: Described, space: FeatureSpace) -> list[str]:
        """Why the offer is far outside the market, if it is."""
        reasons = []
        if (point := _point(one)) and self.cells:
            distances = (kilometres(point, (north, east)) for north, east in self.cells)
            if not any(distance <= MAX_KILOMETRES for distance in distances):
                reasons.append(f"It is over {MAX_KILOMETRES} km from the market's listings.")
        for name, (low, high) in self.ranges.items():
            value, label = one.facts.numbers.get(name, low), BOUNDED[name]
            if value > max(MARGIN * high, ORDINARY.get(name, 0)) or (
                name == "price" and value < low / MARGIN
            ):
                reasons.append(f"{label} {value:g}: the market has {low:g} to {high:g}.")
        is_long = len(one.facts.words.get("description", "")) >= MIN_CHARACTERS
        if is_long and space.known_share(one) < MIN_KNOWN_WORDS * self.usual_known_words:
            reasons.append("Its description is in words that the market does not use.")
        if 2 * sum(map(one.states, space.fields)) < self.usual_fields:
            reasons.append("It states under half of what the market's listings do.")
        return reasons


def _settled_cells(market: Sequence[Described], hosts: Sequence[str]) -> list[list[float]]:
    """A stray listing, or one host's few, do not make their own surroundings part of the market."""
    places, cell_hosts = {}, defaultdict(set)
    for one, host in zip(market, hosts, strict=True):
        if point := _point(one):
            cell = point[0] // CELL_DEGREES, point[1] // CELL_DEGREES
            places[cell] = list(point)
            cell_hosts[cell].add(host)

    def is_settled(north: float, east: float) -> bool:
        around = ((north + up, east + across) for up, across in product(range(-2, 3), repeat=2))
        nearby = {host for cell in around for host in islice(cell_hosts.get(cell, ()), MIN_HOSTS)}
        return len(nearby) >= MIN_HOSTS

    return [place for cell, place in places.items() if is_settled(*cell)]


def _point(one: Described) -> tuple[float, float] | None:
    if one.states("latitude") and one.states("longitude"):
        return one.facts.numbers["latitude"], one.facts.numbers["longitude"]
    return None
