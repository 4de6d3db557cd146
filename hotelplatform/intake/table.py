"""Finds a file's header, and gives its rows by field name."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import IO

from hotelplatform.intake.files import Text, csv_records, json_records, read_text
from mlcore.errors import UserError

SEPARATORS = ",\t;|"
HEADER_WITHIN_ROWS = 20
MAX_SCALE = 100
_JSON_START = re.compile(r"\s*(\{|\[\s*(\{|$))")

Headers = Mapping[str, Sequence[str]]  # Each field, and the headers that it goes by.


@dataclass(frozen=True)
class Options:
    """What the user says of a file, where it cannot be told from the file itself."""

    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    date_order: str | None = None
    scale: int | None = None

    def __post_init__(self) -> None:
        if self.scale is not None and not 2 <= self.scale <= MAX_SCALE:
            raise UserError(f"The scale must be between 2 and {MAX_SCALE}.")


def parse_columns(pairs: Iterable[str]) -> dict[str, str]:
    columns = {}
    for pair in pairs:
        name, _, header = pair.partition("=")
        if not header.strip():
            raise UserError(f"Give a column as FIELD=HEADER, not as {pair!r}.")
        columns[name.strip()] = header.strip()
    return columns


@dataclass(frozen=True)
class Row:
    number: int
    cells: dict[str, str]
    damage: str = ""

    def __getitem__(self, name: str) -> str:
        return self.cells.get(name, "").strip()


def header_key(header: str) -> str:
    return re.sub(r"[\W_]+", "", header).casefold()


class Table:
    def __init__(self, file: IO[bytes], known: Headers, options: Options) -> None:
        if unknown := options.columns.keys() - known.keys():
            raise UserError(f"{min(unknown)!r} is not a field. The fields: {' '.join(known)}.")
        fields = {header_key(header): name for name in known for header in known[name]}
        fields = {key: name for key, name in fields.items() if name not in options.columns}
        fields |= {header_key(header): name for name, header in options.columns.items()}

        self._text = read_text(file, options.encoding)
        guessed = "" if options.encoding or "utf" in self._text.encoding else self._text.encoding
        self.notes = [f"Read as {guessed} text; --encoding overrules that."] if guessed else []
        self._separator: str | None = None
        if _JSON_START.match(next(filter(str.strip, self._text.lines()), "")):
            self.header = _json_keys(self._text)
        else:
            self._separator, self._header_row, self.header = _find_header(self._text, fields)

        self._positions: dict[str, int] = {}
        keys = [header_key(header) for header in self.header]
        if (
            "text" in keys and fields.get("text") == "text"
        ):  # No other header is a rival to this one.
            fields = {key: name for key, name in fields.items() if name != "text" or key == "text"}
        for position, header in enumerate(self.header):
            if name := fields.get(keys[position]):
                if name in self:
                    raise UserError(
                        f"Both {self.header_of(name)!r} and {header!r} could be the {name}. "
                        f"Choose with --column {name}=HEADER, or rename one."
                    )
                self._positions[name] = position
        for name, header in options.columns.items():
            if name not in self:
                raise self.lacks(f"column {header!r}")

    def __contains__(self, name: str) -> bool:
        return name in self._positions

    def header_of(self, name: str) -> str:
        return self.header[self._positions[name]]

    def lacks(self, what: str, advice: str = "") -> UserError:
        found = ", ".join(repr(header[:30]) for header in self.header[:15])
        return UserError(f"It has no {what}; its header reads {found}. {advice}".strip())

    def rows(self) -> Iterator[Row]:
        """Can be called again: an importer surveys the whole file before it writes anything."""
        return self._csv_rows(self._separator) if self._separator else self._json_rows()

    def _json_rows(self) -> Iterator[Row]:
        keys = {name: self.header_of(name) for name in self._positions}
        for number, record in json_records(self._text):
            if record is None:
                yield Row(number, {}, "The line is not a JSON object.")
            else:
                yield Row(number, {name: record.get(key, "") for name, key in keys.items()})

    def _csv_rows(self, separator: str) -> Iterator[Row]:
        width, needed = len(self.header), max(self._positions.values(), default=0) + 1
        for number, cells in islice(csv_records(self._text, separator), self._header_row, None):
            if cells is None:
                yield Row(number, {}, "A quotation mark is not closed, or is out of place.")
                continue
            if width == 1:  # Nothing is being separated: commas are the text's own.
                cells = [separator.join(cells)]
            elif cells == self.header or (len(cells) != width and not "".join(cells).strip()):
                continue
            if len(cells) < needed or "".join(cells[width:]).strip():
                yield Row(number, {}, f"It has {len(cells)} cells; the header has {width}.")
            else:
                yield Row(number, {name: cells[at] for name, at in self._positions.items()})


def _json_keys(text: Text) -> list[str]:
    keys = list(dict.fromkeys(key for _, record in json_records(text) for key in record or ()))
    if not keys:
        raise UserError("It is not JSON Lines, which has one whole object on each line.")
    return keys


def _find_header(text: Text, fields: Mapping[str, str]) -> tuple[str, int, list[str]]:
    """The separator, number and cells of the early row that names the most fields."""
    candidates = [
        (separator, number, cells)
        for separator in SEPARATORS
        for number, cells in islice(csv_records(text, separator), HEADER_WITHIN_ROWS)
        if cells
    ]
    if not candidates:
        raise UserError("It is not a table.")
    return max(
        candidates,
        key=lambda found: (len({header_key(cell) for cell in found[2]} & fields.keys()), -found[1]),
    )
