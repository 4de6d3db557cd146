"""Reads CSV and TSV: finds the separator and the header, and survives broken quotes."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, zip_longest

from hotelplatform.intake.files import limits
from hotelplatform.intake.files.text import Text
from mlcore.errors import UserError
from mlcore.messages import Message

SEPARATORS = ",\t;|"
_FIGURES = re.compile(r"\d[-\d.,/:TZ+ ]*")

Fit = Callable[[Sequence[str]], tuple[bool, int]]  # How well some cells would do as the header.
Cells = tuple[int, list[str] | str]  # A record's number, and its cells or what is wrong with it.

csv.field_size_limit(limits.MAX_CELL_CHARACTERS)


class OtherTable(UserError):
    """A table holds no records of the wanted kind. Among several, it can be passed over."""


class CsvFile:
    def __init__(self, text: Text, fit: Fit, separators: str = SEPARATORS) -> None:
        self._text = text
        candidates, widest = [], 0
        for separator in separators:
            early = list(islice(_records(text, separator), limits.HEADER_WITHIN_ROWS))
            most = max((_filled(cells or ()) for _, cells in early), default=0)
            for (number, cells), (_, below) in zip_longest(early, early[1:], fillvalue=(0, None)):
                widest = max(widest, len(cells or ()))
                if cells and len(cells) <= limits.MAX_COLUMNS:
                    rank = _rank(cells, below or [], most, fit)
                    candidates.append(((*rank, -number), separator, number, cells))
        best = max(candidates, key=lambda candidate: candidate[0], default=None)
        if widest > limits.MAX_COLUMNS and (not best or len(best[3]) == 1):
            raise UserError(
                "It has {widest:,} columns; the limit is {limit:,} columns.",
                widest=widest,
                limit=limits.MAX_COLUMNS,
            )
        if not best:
            raise UserError("It is not a table: a quotation mark is out of place in every row.")
        _, self._separator, self._header_row, self.header = best
        if len(self.header) > 1 and _has_date(self.header) and not fit(self.header)[0]:
            # It has no header, and its first row must not be lost.
            self.header = [f"Column {number + 1}" for number in range(len(self.header))]
            self._header_row -= 1

    def records(self, lists: Sequence[int] = ()) -> Iterator[Cells]:
        """Yield each row below the header with its number. Only a JSON file uses `lists`."""
        width = len(self.header)
        for number, cells in islice(_records(self._text, self._separator), self._header_row, None):
            if cells is None:
                yield (
                    number,
                    Message("A quotation mark is out of place or not closed, or a cell is huge."),
                )
            elif width == 1:  # Nothing is being separated: commas are the text's own.
                yield number, [self._separator.join(cells)]
            elif len(cells) > width and "".join(cells[width:]).strip():
                yield number, wrong_width(cells, self.header)
            elif cells != self.header and (len(cells) == width or "".join(cells).strip()):
                yield number, cells


def wrong_width(cells: Sequence[str], header: Sequence[str]) -> Message:
    return Message(
        "It has {count} cells; the header has {width}.", count=len(cells), width=len(header)
    )


def _rank(cells: list[str], below: list[str], most: int, fit: Fit) -> tuple[int, ...]:
    """Rank a row as the header, which is wide and has few figures, while a title is narrow."""
    is_essential, known = fit(cells)
    filled = _filled(cells)
    if is_essential and (known > 1 or filled == most):
        return 2 + (known > 1), known, 0
    if filled < 2 or 2 * filled <= most:
        return 2 * is_essential - 1, known, 0
    is_wordy = not any(map(_FIGURES.fullmatch, cells)) and max(map(len, cells)) <= 300
    is_above_figures = any(map(_FIGURES.fullmatch, below))
    if is_essential or (is_wordy and len(cells) >= len(below) > 0):
        return 1 + is_essential, known, filled if is_above_figures or filled == most else 1
    return 0, known, len(cells) if len(cells) == len(below) else 0


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _has_date(cells: Sequence[str]) -> bool:
    return any(_FIGURES.fullmatch(cell) and len(cell) >= 8 for cell in cells)


def _records(text: Text, separator: str) -> Iterator[tuple[int, list[str] | None]]:
    """Yield each row with a spreadsheet's number for it, and None for one with broken quotes."""
    source = text.bounded_lines()
    again: deque[str] = deque()
    taken: list[str] = []

    def lines() -> Iterator[str]:
        size = 0
        while line := (again.popleft() if again else next(source, "")):
            size = len(line) + (size if taken else 0)
            if size > limits.MAX_LINE_CHARACTERS:
                raise UserError(
                    "A row has over {limit:,} characters.", limit=limits.MAX_LINE_CHARACTERS
                )
            taken.append(line)
            yield line

    number = broken = 0
    while True:
        with suppress(csv.Error):
            for cells in csv.reader(lines(), delimiter=separator, strict=True):
                taken.clear()
                number += 1
                yield number, cells
            return
        # An unclosed quote swallows the lines after it. Give those another reading.
        again.extendleft(reversed(taken[1:]))
        taken.clear()
        number += 1
        broken += 1
        if broken > limits.MAX_BROKEN_QUOTES:
            raise UserError(
                "Over {limit} rows have broken quotes, the last being row {number}. Save it "
                "again as CSV.",
                limit=limits.MAX_BROKEN_QUOTES,
                number=number,
            )
        yield number, None
