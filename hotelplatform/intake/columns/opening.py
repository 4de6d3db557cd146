"""Opens the files of one import as tables."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from hotelplatform.intake.columns.formats import Layout
from hotelplatform.intake.columns.options import Options
from hotelplatform.intake.columns.profiles import is_figure
from hotelplatform.intake.columns.report import Report
from hotelplatform.intake.columns.table import Remembered, Table
from hotelplatform.intake.files.csv_file import OtherTable
from hotelplatform.intake.files.unpack import Part, Unpacker
from mlcore.errors import UserError
from mlcore.messages import Message

Files = Iterable[tuple[str, IO[bytes]]]  # Each with its name.


class Unreadable(UserError):
    """A file cannot be read. If its header was found, `table` lets the user choose columns."""

    def __init__(self, name: str, cause: UserError, table: Table | None = None) -> None:
        super().__init__(Message("Cannot read {name}. {cause}", name=name, cause=cause.message))
        self.table = table


@contextmanager
def open_tables(
    files: Files,
    layout: Layout,
    options: Options,
    report: Report,
    remembered: Remembered | None = None,
) -> Iterator[list[Table]]:
    """Open every table in the files. Their rows can be read until the block ends."""
    with tempfile.TemporaryDirectory(prefix="hotelplatform-") as folder:
        unpacker, tables = Unpacker(Path(folder)), []
        for name, file in files:
            try:
                parts = unpacker.parts(name, file)
                if not parts:
                    raise UserError("It is empty.")
            except UserError as error:
                raise Unreadable(name, error) from error
            tables += _tables(parts, layout, options, report, remembered or {})
        yield tables


def _tables(
    parts: list[Part], layout: Layout, options: Options, report: Report, remembered: Remembered
) -> list[Table]:
    tables, others = [], []
    for part in parts:
        table = None
        try:
            table = Table(part, layout, options, remembered)
            table.choose_columns()
        except OtherTable as error:
            others.append((part, Unreadable(part.name, error, table)))
        except UserError as error:
            if not (table and table.doubts and _is_slight(table) and len(parts) > 1):
                raise Unreadable(part.name, error, table) from error
            others.append((part, Unreadable(part.name, error, table)))
        else:
            tables.append(table)
    if not tables:
        raise max(others, key=lambda other: other[0].path.stat().st_size)[1]
    # Beside real tables, one column of lines is a note, such as a README with a line "Content".
    real = {table.digest for table in tables if len(table.header) > 1 and not _is_slight(table)}
    kept = [table for table in tables if table.digest in real]
    kept = kept or [table for table in tables if len(table.header) > 1] or tables
    for part in [part for part, _ in others] + [
        table.part for table in tables if table not in kept
    ]:
        report.note(part.name, Message("Passed over, as it is no table of this kind."))
    for table in kept:
        for note in table.notes:
            report.note(table.part.name, note)
    return kept


def _is_slight(table: Table) -> bool:
    """Tell whether it may be a sheet of notes, or a summary: labels with a figure beside each."""
    if not (table.is_guessed or any(map(is_figure, table.header))):
        return False
    beside = {"date", "rating"} & {*table.columns, *table.doubts}
    has_sentences = any(column.is_sentences for column in table.sample)
    return not beside or (len(beside) == 1 and not has_sentences)
