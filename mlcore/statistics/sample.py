"""Holds scored reviews as the arrays that the statistics read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlcore.sentiment.results import SPECIFIC_ASPECTS

Group = tuple[str, str]  # A source and a language. Guests of different groups judge differently.


@dataclass(frozen=True)
class Sample:
    groups: Sequence[Group]  # Those that have a review, in order.
    group_codes: np.ndarray  # Each review's group, as a position in `groups`.
    positive: np.ndarray
    complaints: np.ndarray  # A row for each review, and a column for each of `names`.
    names: Sequence[str] = SPECIFIC_ASPECTS

    def __len__(self) -> int:
        return len(self.group_codes)

    def codes(self, known: Sequence[Group]) -> np.ndarray:
        """Return each review's group, as a position in `known`."""
        position = {group: at for at, group in enumerate(known)}
        return np.array([position[group] for group in self.groups], int).take(self.group_codes)
