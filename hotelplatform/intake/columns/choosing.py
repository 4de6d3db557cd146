"""Chooses the column of each field by its usual names, and is the base for choosing by values.

A field is what we store, such as "rating". Its usual names are the headers that formats.toml lists
for it, each with a rank. A field whose best columns tie becomes a doubt, which the user settles.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence

from hotelplatform.intake.columns.formats import RANKS, Layout
from hotelplatform.intake.columns.profiles import Column
from hotelplatform.intake.files.cues import header_key
from mlcore.messages import Message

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
        """Start from the fields `given` by the user or a known export, with headers `taken`."""
        self.layout, self.given = layout, given
        self.columns = [column for column in columns if header_key(column.header) not in taken]
        self.found = {field: chosen for field, chosen in given.items() if chosen}
        self.doubts: dict[str, list[Column]] = {}
        self.notes: list[str] = []
        self.possible_hotels: list[Column] = []  # For when neither user nor header names one.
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
        """Give the field its column, or record a doubt if filled candidates differ."""
        filled = [column for column in candidates if column.values]
        different = list({tuple(column.cells): column for column in filled[::-1]}.values())[::-1]
        if len(different) > 1:
            self.doubts[field] = sorted(different, key=lambda column: column.position)
        elif candidates:
            self.found[field] = list(filled or candidates)


class ValueChooser(NameChooser):
    """Rules columns out by their values, and ranks the rest by the words of their headers."""

    is_usual = False  # Whether a usual name or the user gives an essential field.

    def is_open(self, field: str) -> bool:
        is_settled = field in self.given or field in self.found or field in self.doubts
        return field in self.layout.headers and not is_settled

    def is_filled(self, field: str) -> bool:
        return any(column.values for column in self.found.get(field, ()))

    def free(self, *also: str) -> list[Column]:
        """Return the filled columns that no field has, or only one of `also`."""
        chosen = {**self.found, **self.doubts}
        used = {column for field in chosen.keys() - set(also) for column in chosen[field]}
        return [column for column in self.columns if column.values and column not in used]

    def own(self, *also: str) -> list[Column]:
        """Return the free columns, less those that a JSON record inherits from its parent."""
        return [column for column in self.free(*also) if not column.is_inherited]

    def move(self, field: str, candidates: Sequence[Column]) -> None:
        """Give a field its column, which a usual name may have given to another field."""
        for other in [name for name, had in self.found.items() if set(had) & set(candidates)]:
            del self.found[other]
        self.take(field, candidates)

    def note_unused(self, field: str, column: Column) -> None:
        self.notes.append(
            Message(
                "{column} is not kept. If it holds the {field}, use {option}.",
                column=column,
                field=field,
                option=f"--column {field}=HEADER",
            )
        )

    def rank(self, field: str, column: Column) -> int:
        """Return the header's rank among the field's usual names, from 1, or 0 if it is none."""
        return self.named.get(field, {}).get(column, -1) + 1

    @property
    def hotel(self) -> Column | None:
        return next(iter(self.found.get("hotel", ())), None)


def best_of(columns: Iterable[Column], evidence: Callable[[Column], float]) -> list[Column]:
    """Return the columns with the most evidence, if any has some, in the file's order."""
    weighed = {
        column: evidence(column) for column in sorted(columns, key=lambda column: column.position)
    }
    most = max(weighed.values(), default=0)
    return [column for column, weight in weighed.items() if weight == most > 0]
