"""Makes the labels, balanced data sets and features for the experiment of Cadeddu et al.

Their paper has two tasks. "visit" asks whether a listing had a review in the last 12 months, and
"rating" whether guests rate it highly for value. See docs/how-it-works/offer-paper.md.
"""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import MinMaxScaler

from mlcore.graph.outcome import Outcome
from mlcore.graph.queries import REVIEW_NUMBERS, Facts

HELD_OUT = 1800  # In each of validation and test.
SMALLEST_SIZE = 3000
LOW_RATING, HIGH_RATING = 4.4, 4.6  # Out of 5. A listing rated in this range gets no label.
ENTITY_MENTIONS = 100  # An entity is a feature when more listings than this mention it.


@dataclass(frozen=True)
class Sets:
    """Holds positions of listings. Classes alternate, so each pair in a set is balanced."""

    labels: dict[int, bool]
    train: list[int]
    validation: list[int]
    test: list[int]

    def sample(self, size: int, seed: int) -> list[int]:
        pairs = list(zip(self.train[::2], self.train[1::2], strict=True))
        return [at for pair in random.Random(seed).sample(pairs, size // 2) for at in pair]


def paper_labels(task: str, outcomes: Sequence[Outcome]) -> dict[int, bool]:
    """Label listings by position. With no ratings for value, the overall ones are used."""
    if task == "visit":
        visits = (outcome.visited for outcome in outcomes)
        return {at: visited for at, visited in enumerate(visits) if visited is not None}
    has_value = any(outcome.value_rating for outcome in outcomes)
    ratings = (outcome.value_rating if has_value else outcome.rating for outcome in outcomes)
    return {
        at: rating > HIGH_RATING
        for at, rating in enumerate(ratings)
        if rating and not LOW_RATING <= rating <= HIGH_RATING
    }


def balanced_sets(labels: dict[int, bool]) -> Sets:
    """Split at random, as the paper does, so one host's listings can fall on both sides."""
    rng = random.Random(0)
    sides = [[at for at in labels if labels[at] == side] for side in (True, False)]
    for side in sides:
        rng.shuffle(side)
    rows = [at for pair in zip(*sides, strict=False) for at in pair]
    # Where the paper's sizes do not fit, a fifth each.
    held = min(HELD_OUT, max(len(rows) // 5, (len(rows) - SMALLEST_SIZE) // 2)) // 2 * 2
    return Sets(labels, rows[2 * held :], rows[:held], rows[held : 2 * held])


def graph_features(task: str, facts: Sequence[Facts], train: list[int]) -> np.ndarray:
    """Return numbers scaled to [0, 1], then amenities and entities one-hot. Gaps are 0."""
    mentions = Counter(entity for offer in facts for entity in offer.entities)
    rows = [
        {
            name: value
            for name, value in offer.numbers.items()
            if task == "rating" or name not in REVIEW_NUMBERS
        }
        | dict.fromkeys(offer.amenities, 1.0)
        | {entity: 1.0 for entity in offer.entities if mentions[entity] > ENTITY_MENTIONS}
        for offer in facts
    ]
    columns = DictVectorizer(sparse=False).fit([rows[at] for at in train]).transform(rows)
    scaler = MinMaxScaler(clip=True).fit(columns[train])
    return np.asarray(scaler.transform(columns), dtype=np.float32)
