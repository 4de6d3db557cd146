"""Chooses what a complaint's cost is measured in: the rating, or else the positive share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlcore.statistics.costs import MIN_REVIEWS
from reviews.figures.scored_reviews import ScoredReview, scored


@dataclass(frozen=True)
class Outcome:
    unit: Literal["rating", "positive"]
    reviews: list[ScoredReview]  # The scored reviews that have a value in that unit.
    values: np.ndarray


def outcome_of(reviews: Sequence[ScoredReview]) -> Outcome:
    """Return the guests' ratings or, if most give none, whether their reviews are positive."""
    read = scored(reviews)
    rated = [review for review in read if review.stars is not None]
    if len(rated) < max(MIN_REVIEWS, len(read) / 2):
        return Outcome("positive", read, np.array([review.positive for review in read], float))
    # The mean rating also counts ratings with no text, which no fix would raise.
    weight = len(rated) / sum(review.stars is not None for review in reviews)
    return Outcome("rating", rated, weight * np.array([review.stars for review in rated], float))
