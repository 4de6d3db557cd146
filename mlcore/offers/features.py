"""Joins an offer's graph facts with its text vector into one row of numbers."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from mlcore.embedding import TextEmbedder
from mlcore.graph.offer import Offer
from mlcore.graph.queries import NUMBERS, Facts, draw_facts

OFFERS_AT_ONCE = 500  # An offer's facts do not depend on the others, so memory stays flat.
TEXT_AXES = 16
MAX_TAGS = 400
MIN_TAG_COUNT = 10


def describe(
    offers: Sequence[Offer],
    embedder: TextEmbedder,
    progress: Callable[[int], object] = lambda count: None,
) -> tuple[list[Facts], np.ndarray]:
    """Each offer's facts and text vector."""
    facts, vectors = [], []
    for start in range(0, len(offers), OFFERS_AT_ONCE):
        drawn = draw_facts(offers[start : start + OFFERS_AT_ONCE])
        facts += drawn
        vectors.append(embedder.embed([one.text for one in drawn]))
        progress(len(drawn))
    return facts, np.concatenate(vectors)


@dataclass(frozen=True)
class FeatureSpace:
    """The columns of one market. It is fitted on descriptions alone, never on labels."""

    medians: dict[str, float]
    tags: list[str]
    text_axes: list[list[float]]

    @classmethod
    def fit(cls, facts: list[Facts], vectors: np.ndarray) -> Self:
        medians = {
            name: float(np.median(values))
            for name in NUMBERS
            if (values := [one.numbers[name] for one in facts if name in one.numbers])
        }
        counts = Counter(tag for one in facts for tag in sorted(one.tags))
        tags = [tag for tag, count in counts.most_common(MAX_TAGS) if count >= MIN_TAG_COUNT]
        _, axes = np.linalg.eigh(np.cov(vectors, rowvar=False))
        return cls(medians, tags, axes[:, -TEXT_AXES:].T.tolist())

    def rows(
        self, facts: list[Facts], vectors: np.ndarray, rng: np.random.Generator | None = None
    ) -> np.ndarray:
        """A missing number becomes the median, or with `rng` another offer's value.

        Training passes `rng`: a price is often missing because the listing is idle, and trees
        would learn that from any fixed filler.
        """
        numbers = np.array([[one.numbers.get(n, np.nan) for n in self.medians] for one in facts])
        for column, median in zip(numbers.T, self.medians.values(), strict=True):
            missing = np.isnan(column)
            column[missing] = rng.choice(column[~missing], missing.sum()) if rng else median
        tags = np.array([[tag in one.tags for tag in self.tags] for one in facts], dtype=bool)
        amenities = [[sum(tag.startswith("amenity=") for tag in one.tags)] for one in facts]
        text = vectors @ np.array(self.text_axes).T
        return np.hstack([numbers, tags, amenities, text], dtype=np.float32, casting="unsafe")
