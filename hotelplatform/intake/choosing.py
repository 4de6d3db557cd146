"""Chooses the column of each field by its usual names."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from hotelplatform.intake.columns import Column
from hotelplatform.intake.shapes import RANKS, Layout, header_key

ASKED_ABOUT = ("text", "date")  # Even between two names that are marked as last resorts.


class NameChooser:
    """Fills `found`, and `doubts` with the candidates of each field that the user must choose."""

    def __init__(
        self,
        layout: Layout,
        columns: Sequence[Column],
        given: dict[str, list[Column]],
        taken: Collection[str],
    ) -> None:
        """`given` has the fields that the user or a known shape settled, `taken` their headers."""
        self.layout, self.given = layout, given
        self.columns = [column for column in columns if header_key(column.header) not in taken]
        self.found = {field: chosen for field, chosen in given.items() if chosen}
        self.doubts: dict[str, list[Column]] = {}
        self.notes: list[str] = []
        self.is_sure = True  # That more rows would not change the choice.
        self.named: dict[str, dict[Column, int]] = defaultdict(dict)
        for column in self.columns:
            field, rank = layout.usual.get(header_key(column.header), ("", 0))
            is_count = field == "text" and rank < RANKS["!"] and column.is_numeric
            if field and field not in given and not is_count:
                self.named[field][column] = rank

    def choose(self) -> None:
        for field in self.named:
            self.take_named(field)

    def take_named(self, field: str) -> None:
        if ranks := self.named.get(field):
            top = max(ranks.values())
            best = [column for column, rank in ranks.items() if rank == top]
            self.take(field, best if top or field in ASKED_ABOUT else best[:1])

    def take(self, field: str, candidates: Sequence[Column]) -> None:
        """Candidates that are empty, or that hold the same values as another, are no rivals."""
        filled = [column for column in candidates if column.values]
        different = list({tuple(column.cells): column for column in filled[::-1]}.values())[::-1]
        if len(different) > 1:
            self.doubts[field] = sorted(different, key=lambda column: column.position)
        elif candidates:
            self.found[field] = list(filled or candidates)
