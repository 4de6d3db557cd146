"""Lists hotels whose figures are held in arrays, and makes objects only for those shown."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

Row = TypeVar("Row")


@dataclass(frozen=True)
class Rows(Sequence[Row], Generic[Row]):
    places: np.ndarray  # The hotels' positions in the arrays, in the list's order.
    make: Callable[[np.ndarray], list[Row]]

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return self.make(self.places[index])
        return self.make(self.places[[index]])[0]

    def __iter__(self) -> Iterator[Row]:
        return iter(self.make(self.places))

    def part(self, start: int, end: int) -> "Rows[Row]":
        return Rows(self.places[start:end], self.make)

    def where(self, is_chosen: np.ndarray) -> "Rows[Row]":
        return Rows(self.places[is_chosen[self.places]], self.make)

    def sorted_by(self, *keys: np.ndarray) -> "Rows[Row]":
        """Sort by the first key, then by the second, and so on. Ties keep their order."""
        order = np.lexsort([key[self.places] for key in reversed(keys)])
        return Rows(self.places[order], self.make)


def by_name(names: Sequence[str], make: Callable[[np.ndarray], list[Row]]) -> Rows[Row]:
    folded = [name.casefold() for name in names]
    return Rows(np.array(sorted(range(len(names)), key=folded.__getitem__), int), make)


def columns_of(rows: Sequence[tuple[Any, ...]], count: int) -> list[Sequence[Any]]:
    return list(zip(*rows, strict=True)) or [()] * count
