"""Decides which column gives each field, and gives a table's rows by field name."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from hotelplatform.intake import limits
from hotelplatform.intake.csv_file import CsvFile, OtherTable
from hotelplatform.intake.formulas import unguarded
from hotelplatform.intake.json_file import JsonFile, is_json
from hotelplatform.intake.options import Options
from hotelplatform.intake.shapes import RANKS, Layout, header_key
from hotelplatform.intake.text import Text, open_text
from hotelplatform.intake.unpack import Part
from mlcore.errors import UserError

Remembered = Mapping[str, Mapping[str, str]]  # The user's earlier columns, by a header's digest.
ASKED_ABOUT = ("text", "date")  # Even between two names that are marked as last resorts.


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    cells: dict[str, str]
    damage: str = ""

    def __getitem__(self, name: str) -> str:
        return self.cells.get(name, "").strip()


class Table:
    def __init__(
        self, part: Part, layout: Layout, options: Options, remembered: Remembered
    ) -> None:
        """Finds the header. `choose_columns` comes next."""
        if unknown := options.columns.keys() - layout.headers.keys():
            fields = " ".join(layout.headers)
            raise UserError(f"{min(unknown)!r} is not a field. The fields: {fields}.")
        self.part, self.layout, self.options = part, layout, options
        choices = [*remembered.values(), options.columns]
        self._chosen_keys = {header_key(h): name for one in choices for name, h in one.items() if h}
        text = open_text(part.path, "utf_8" if part.is_sheet else options.encoding)
        if not any(map(str.strip, text.lines(1000))):
            raise OtherTable("It is empty.")
        self._read_header(text)
        self.notes = []
        if not options.encoding and "utf" not in text.encoding:
            if self.shape.encoding:
                self._read_header(text := Text(part.path, self.shape.encoding))
            self.notes.append(f"Read as {text.encoding} text; --encoding overrules that.")
        self.digest = hashlib.sha256(repr(sorted(set(self._keys) - {""})).encode()).hexdigest()
        earlier = {n: h for n, h in remembered.get(self.digest, {}).items() if n in layout.headers}
        if recalled := [f"{n}={h}" for n, h in earlier.items() if n not in options.columns]:
            self.notes.append(f"Columns as chosen before for this header: {', '.join(recalled)}.")
        self.chosen = earlier | dict(options.columns)
        self._positions: dict[str, list[int]] = {}

    def choose_columns(self) -> None:
        """The user's choice first, then the known shape's, then the usual names."""
        named = {n: h for n, h in self.shape.columns.items() if n in self.layout.headers}
        taken = {header_key(header) for header in self.chosen.values()}
        named = {n: [h for h in some if header_key(h) not in taken] for n, some in named.items()}
        named |= {name: [header] if header else [] for name, header in self.chosen.items()}
        for name, headers in named.items():
            if found := [at for header in headers if (at := self._position(header)) is not None]:
                self._positions[name] = found
        taken |= {header_key(header) for headers in named.values() for header in headers}

        rivals = defaultdict(list)
        for at, key in enumerate(self._keys):
            name, rank = self.layout.usual.get(key, ("", 0))
            is_count = name == "text" and rank < RANKS["!"] and self._holds_numbers(at)
            if name and name not in named and key not in taken and not is_count:
                rivals[name].append((-rank, at))
        self._positions |= {name: [min(some)[1]] for name, some in rivals.items()}
        missing = [header for name, header in self.chosen.items() if header and name not in self]
        # JSON has no key for what is absent, and a page of a known export may hold only stars.
        if not (self.shape.name or any(name in self for name in self.layout.essential)):
            raise OtherTable(self.lacks(*self._essentials(missing)))
        if missing:
            raise self.lacks(f"column {missing[0]!r}")
        for name, some in rivals.items():
            (rank, first), *others = sorted(some)
            if others and others[0][0] == rank and (rank or name in ASKED_ABOUT):
                raise UserError(
                    f"Both {self.header[first]!r} and {self.header[others[0][1]]!r} could be the "
                    f"{name}. Choose with --column {name}=HEADER, or rename one."
                )

    def __contains__(self, name: str) -> bool:
        return name in self._positions

    def header_of(self, name: str) -> str:
        return self.header[self._positions[name][0]]

    def drop(self, name: str) -> None:
        del self._positions[name]

    @property
    def columns(self) -> dict[str, str]:
        return {name: self.header_of(name) for name in self.layout.headers if name in self}

    def lacks(self, what: str, advice: str = "") -> UserError:
        found = ", ".join(repr(header[:30]) for header in self.header[:15])
        return UserError(f"It has no {what}; its header reads {found}. {advice}".strip())

    def rows(self) -> Iterator[Row]:
        """Can be called again: an importer surveys the whole file before it writes anything."""
        first = [(name, some[0]) for name, some in self._positions.items()]
        spare = [(name, at) for name, some in self._positions.items() for at in some[1:]]
        patterns = [
            (name, re.compile(pattern))
            for name, pattern in self.shape.patterns.items()
            if name in self and name not in self.chosen
        ]
        guarded = self.shape.is_ours and isinstance(self._file, CsvFile) and not self.part.is_sheet
        lists = [at for name, at in first if name in self.layout.lists]
        needed = max(at for some in self._positions.values() for at in some) + 1 if first else 0
        for count, (number, cells) in enumerate(self._file.records(lists)):
            if count == limits.MAX_ROWS:
                raise UserError(f"It has over {limits.MAX_ROWS:,} rows. Split it.")
            if isinstance(cells, str):
                yield Row(number, {}, cells)
            elif len(cells) < needed:
                yield Row(
                    number, {}, f"It has {len(cells)} cells; the header has {len(self.header)}."
                )
            else:
                found = {name: cells[at] for name, at in first}
                for name, at in spare:
                    found[name] = found[name].strip() or cells[at]
                for name, pattern in patterns:
                    match = pattern.search(found[name].strip()[:1000])
                    found[name] = match[1] if match else ""
                yield Row(number, {n: unguarded(v) for n, v in found.items()} if guarded else found)

    def _read_header(self, text: Text) -> None:
        self._file: CsvFile | JsonFile
        if self.part.is_sheet:
            self._file = CsvFile(text, self._fit, ",")
        else:
            self._file = (JsonFile if is_json(text) else CsvFile)(text, self._fit)
        self.header = self._file.header
        self._keys = list(map(header_key, self.header))
        self.shape = self.layout.shape_of(self._keys)

    def _holds_numbers(self, position: int) -> bool:
        """Such as "Review #", or the "Reviews" of a summary."""
        early = (cells for _, cells in islice(self._file.records(), 20) if isinstance(cells, list))
        filled = [
            cell for cells in early if (cell := "".join(cells[position : position + 1]).strip())
        ]
        return bool(filled) and all(re.fullmatch(r"[\d,. ]+", cell) for cell in filled)

    def _position(self, header: str) -> int | None:
        if header in self.header:
            return self.header.index(header)
        return self._keys.index(key) if (key := header_key(header)) and key in self._keys else None

    def _fit(self, cells: Sequence[str]) -> tuple[bool, int]:
        """Whether they name an essential field, and how many fields they name."""
        keys = set(map(header_key, cells))
        fields = {self.layout.usual[key][0] for key in keys & self.layout.usual.keys()}
        fields |= {self._chosen_keys[key] for key in keys & self._chosen_keys.keys()}
        fields |= self.layout.shape_of(keys).columns.keys()
        return not fields.isdisjoint(self.layout.essential), len(fields)

    def _essentials(self, missing: list[str]) -> tuple[str, str]:
        if missing:
            return f"column {missing[0]!r}", ""
        *some, last = self.layout.essential
        return f"{', '.join(some)} or {last} column", f"Name it with --column {some[0]}=HEADER."
