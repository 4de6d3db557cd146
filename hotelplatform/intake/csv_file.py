"""Reads CSV and TSV: finds the separator and the header, and survives broken quotes."""

import csv
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, zip_longest

from hotelplatform.intake import limits
from hotelplatform.intake.text import Text
from mlcore.errors import UserError

SEPARATORS = ",\t;|"

Fit = Callable[[Sequence[str]], tuple[bool, int]]  # How well some cells would do as the header.
Cells = tuple[int, list[str] | str]  # A record's number, and its cells or what is wrong with it.

csv.field_size_limit(limits.MAX_CELL_CHARACTERS)


class OtherTable(UserError):
    """It holds no records of this kind. Among several files or sheets, it can be passed over."""


class CsvFile:
    def __init__(self, text: Text, fit: Fit, separators: str = SEPARATORS) -> None:
        self._text = text
        candidates = []
        for separator in separators:
            early = list(islice(_records(text, separator), limits.HEADER_WITHIN_ROWS))
            for (number, cells), (_, below) in zip_longest(early, early[1:], fillvalue=(0, None)):
                if cells and len(cells) <= limits.MAX_COLUMNS:
                    # Where no name is known, a header is as wide as the row below; a title is not.
                    width = sum(map(bool, cells)) if len(cells) == len(below or ()) else 0
                    known = fit(cells)
                    rank = (known, 0 if known[1] else width, -number)
                    candidates.append((rank, separator, number, cells))
        if not candidates:
            raise UserError(f"It is not a table of at most {limits.MAX_COLUMNS:,} columns.")
        _, self._separator, self._header_row, self.header = max(candidates, key=lambda one: one[0])

    def records(self, lists: Sequence[int] = ()) -> Iterator[Cells]:
        """`lists` is for JSON: a CSV cell is text already."""
        width = len(self.header)
        for number, cells in islice(_records(self._text, self._separator), self._header_row, None):
            if cells is None:
                yield number, "A quotation mark is out of place or not closed, or a cell is huge."
            elif width == 1:  # Nothing is being separated: commas are the text's own.
                yield number, [self._separator.join(cells)]
            elif len(cells) > width and "".join(cells[width:]).strip():
                yield number, f"It has {len(cells)} cells; the header has {width}."
            elif cells != self.header and (len(cells) == width or "".join(cells).strip()):
                yield number, cells


def _records(text: Text, separator: str) -> Iterator[tuple[int, list[str] | None]]:
    """Numbered as a spreadsheet would. None stands for one with broken quotes."""
    source = text.bounded_lines()
    again: deque[str] = deque()
    taken: list[str] = []

    def lines() -> Iterator[str]:
        size = 0
        while line := (again.popleft() if again else next(source, "")):
            size = len(line) + (size if taken else 0)
            if size > limits.MAX_LINE_CHARACTERS:
                raise UserError(f"A row has over {limits.MAX_LINE_CHARACTERS:,} characters.")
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
                f"Over {limits.MAX_BROKEN_QUOTES} rows have broken quotes, the last being row "
                f"{number}. Save it again as CSV."
            )
        yield number, None
