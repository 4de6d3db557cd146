"""Chooses what a complaint's cost is measured in: the rating, or else the positive share."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlcore.statistics.costs import MIN_REVIEWS
from reviews.figures.scored_reviews import ScoredReviews


@dataclass(frozen=True)
class Outcome:
    unit: Literal["rating", "positive"]
    reviews: ScoredReviews  # The scored reviews that have a value in that unit.
    values: np.ndarray


def outcome_of(reviews: ScoredReviews) -> Outcome:
    """Return the guests' ratings or, if most give none, whether their reviews are positive."""
    scored = reviews.marked("scored")
    rated = scored.marked("rated")
    if len(rated) < max(MIN_REVIEWS, len(scored) / 2):
        return Outcome("positive", scored, scored["positive"].astype(float))
    # The mean rating also counts ratings with no text, which no fix would raise.
    return Outcome("rating", rated, len(rated) / reviews.count("rated") * rated["stars"])
