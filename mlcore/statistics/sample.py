"""Holds scored reviews as the arrays that the statistics read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlcore.sentiment.results import SPECIFIC_ASPECTS

Group = tuple[str, str]  # A source and a language. Guests of different groups judge differently.


@dataclass(frozen=True)
class Sample:
    groups: Sequence[Group]
    positive: np.ndarray
    complaints: np.ndarray  # A row for each review, and a column for each of `names`.
    names: Sequence[str] = SPECIFIC_ASPECTS

    def __len__(self) -> int:
        return len(self.groups)

    @cached_property
    def group_codes(self) -> np.ndarray:
        """Return each review's group, as a position among the sample's own groups."""
        return self.codes(sorted(set(self.groups)))

    def codes(self, known: Sequence[Group]) -> np.ndarray:
        """Return each review's group, as a position in `known`."""
        position = {group: at for at, group in enumerate(known)}
        return np.array([position[group] for group in self.groups], dtype=int)
