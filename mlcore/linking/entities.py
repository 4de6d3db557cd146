"""What every linker offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol


@dataclass(frozen=True, order=True)
class Entity:
    iri: str  # Always valid between angle brackets in Turtle.
    label: str


class Linker(Protocol):
    def link(self, texts: Sequence[str]) -> list[set[Entity]]:
        """One set a text, which never depends on the other texts."""

    def record(self) -> dict[str, Any]:
        """JSON from which `recorded_linker` makes the same linker again."""
