"""One file on its way in: surveyed whole, so that an unreadable one changes nothing, then read."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any, ClassVar, TypeVar

from hotelplatform.intake.dates import Date, decide_order, parse_date
from hotelplatform.intake.report import UNCHANGED, Problem, Report
from hotelplatform.intake.table import Headers, Options, Row, Table
from hotelplatform.intake.values import is_blank
from mlcore.errors import UserError

Value = TypeVar("Value")
BATCH_ROWS = 500


@dataclass(frozen=True)
class Record:
    key: tuple[str, ...]  # A stored row with the same key is the same thing.
    values: dict[str, Any]  # Only what the file states, so an update blanks nothing else.


class Source(ABC):
    headers: ClassVar[Headers]
    date_fields: ClassVar[tuple[str, ...]]
    dates_share_an_order: ClassVar[bool] = False  # So that one column can settle another.
    surveyed_fields: ClassVar[tuple[str, ...]]

    def __init__(self, name: str, file: IO[bytes], options: Options, report: Report) -> None:
        self.name, self.options, self.report = name, options, report
        self.unread: dict[str, str] = {}  # The current row's unreadable fields, and why.
        try:
            self.table = Table(file, self.headers, options)
            self.check_header()
            for note in self.table.notes:
                self.note(note)
            columns = self._survey()
            self._date_orders = {
                field: self._date_order(field, columns)
                for field in self.date_fields
                if field in self.table
            }
            self.decide(columns)
        except UserError as error:
            raise UserError(f"Cannot import {name}. {error}") from error

    @abstractmethod
    def check_header(self) -> None:
        """Raise UserError if a needed column is missing."""

    @abstractmethod
    def decide(self, columns: dict[str, Counter[str]]) -> None:
        """Settle what holds for a whole column, from the counts of its values."""

    @abstractmethod
    def parse(self, row: Row) -> Record:
        """Raise UserError to reject the row."""

    def batches(self, *, keep_repeats: bool = False) -> Iterator[list[Record]]:
        """Accepted records, by default no key twice. The report gets the other rows."""
        records = self._records(keep_repeats)
        while batch := list(islice(records, BATCH_ROWS)):
            yield batch

    def read(self, row: Row, field: str, parser: Callable[[str], Value]) -> Value | None:
        """A cell's value. One that cannot be read is reported, and does not cost the row."""
        if is_blank(row[field]):
            return None
        try:
            return parser(row[field])
        except (ValueError, OverflowError):
            self.unread[field] = f"Cannot read {self.table.header_of(field)} {row[field][:40]!r}."
            return None

    def read_date(self, row: Row, field: str) -> Date | None:
        return self.read(row, field, lambda value: parse_date(value, self._date_orders[field]))

    def note(self, text: str) -> None:
        self.report.notes.append(f"{self.name}: {text}")

    def _date_order(self, field: str, columns: dict[str, Counter[str]]) -> str:
        header = self.table.header_of(field)
        try:
            return decide_order(columns[field], header, self.options.date_order)
        except UserError:
            if not self.dates_share_an_order:
                raise
            values = [value for other in self.date_fields for value in columns[other]]
            return decide_order([*values, *columns[field]], header, None)

    def _survey(self) -> dict[str, Counter[str]]:
        columns: dict[str, Counter[str]] = defaultdict(Counter)
        for row in self.table.rows():
            for field in self.date_fields + self.surveyed_fields:
                if value := row[field]:
                    columns[field][value] += 1
        return columns

    def _records(self, keep_repeats: bool) -> Iterator[Record]:
        seen: dict[tuple[str, ...], tuple[int, int]] = {}
        for row in self.table.rows():
            if not row.damage and not any(map(str.strip, row.cells.values())):
                continue
            self.unread.clear()
            try:
                if row.damage:
                    raise UserError(row.damage)
                record = self.parse(row)
                content = hash(repr(record.values))
                first_row, first_content = seen.setdefault(record.key, (row.number, content))
                if content != first_content and not keep_repeats:
                    raise UserError(f"Row {first_row} has the same id and other content.")
            except UserError as error:
                reason = " ".join([str(error), *self.unread.values()])
                self.report.add_problem(Problem(self.name, row.number, reason, rejected=True))
                continue
            if self.unread:
                reason = " ".join(self.unread.values())
                self.report.add_problem(Problem(self.name, row.number, reason, rejected=False))
            if first_row == row.number or keep_repeats:
                yield record
            else:
                self.report.counts[UNCHANGED] += 1


def apply_values(stored: object, values: dict[str, Any]) -> set[str]:
    """Set `values` on a stored row, and name those that differ."""
    changed = {name for name, value in values.items() if getattr(stored, name) != value}
    for name in changed:
        setattr(stored, name, values[name])
    return changed
