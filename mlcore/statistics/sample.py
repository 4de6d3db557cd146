"""Holds scored reviews as the arrays that the statistics read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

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

    @classmethod
    def of(
        cls,
        groups: Sequence[Group],
        positive: np.ndarray,
        complaints: np.ndarray,
        names: Sequence[str] = SPECIFIC_ASPECTS,
    ) -> Self:
        """Make a sample from each review's group."""
        known = sorted(set(groups))
        return cls(known, _positions(groups, known), positive, complaints, names)

    def __len__(self) -> int:
        return len(self.group_codes)

    def __getitem__(self, chosen: slice | np.ndarray) -> Self:
        used, codes = np.unique(self.group_codes[chosen], return_inverse=True)
        return replace(
            self,
            groups=[self.groups[code] for code in used],
            group_codes=codes,
            positive=self.positive[chosen],
            complaints=self.complaints[chosen],
        )

    def codes(self, known: Sequence[Group]) -> np.ndarray:
        """Return each review's group, as a position in `known`."""
        return _positions(self.groups, known).take(self.group_codes)


def _positions(groups: Sequence[Group], known: Sequence[Group]) -> np.ndarray:
    position = {group: at for at, group in enumerate(known)}
    return np.array([position[group] for group in groups], dtype=int)
