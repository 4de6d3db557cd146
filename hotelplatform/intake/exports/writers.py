"""Streams rows out as CSV, XLSX or JSON Lines. Text never becomes a formula."""

import csv
import io
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import xlsxwriter

from hotelplatform.common.json_lines import json_line
from hotelplatform.intake.files.formulas import guarded
from hotelplatform.intake.files.workbook import as_text
from mlcore.errors import UserError

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/jsonl",
}
# Excel's limits.
SHEET_ROWS = 1_048_576
CELL_CHARACTERS = 32_767


@dataclass(frozen=True)
class Export:
    rows: Iterable[dict[str, Any]]
    columns: Sequence[str]  # In a table.
    flatten: Callable[[dict[str, Any]], dict[str, Any]]

    def table(self) -> Iterator[Sequence[Any]]:
        yield self.columns
        for row in map(self.flatten, self.rows):
            yield [row.get(name) for name in self.columns]


def written(export: Export, form: str) -> Iterator[bytes]:
    """Return the export's bytes in blocks. XLSX is written whole, or refused, before that."""
    if form == "xlsx":
        return _xlsx(export)
    if form == "csv":
        return (csv_line(cells, first=not at) for at, cells in enumerate(export.table()))
    return (f"{json_line(row)}\n".encode() for row in export.rows)


def csv_line(cells: Iterable[Any], first: bool = False) -> bytes:
    """Encode one row. The first begins with the mark by which Excel knows UTF-8."""
    line = io.StringIO()
    csv.writer(line).writerow(
        guarded(cell) if isinstance(cell, str) else "" if cell is None else as_text(cell)
        for cell in cells
    )
    return line.getvalue().encode("utf-8-sig" if first else "utf-8", "replace")


def _xlsx(export: Export) -> Iterator[bytes]:
    file = tempfile.TemporaryFile()  # noqa: SIM115
    with tempfile.TemporaryDirectory() as folder:
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        with xlsxwriter.Workbook(file, options) as workbook:
            sheet = workbook.add_worksheet()
            sheet.freeze_panes(1, 0)
            for row, cells in enumerate(export.table()):
                if row == SHEET_ROWS:
                    raise UserError("There are more rows than Excel can hold. Export as CSV.")
                for column, cell in enumerate(cells):
                    write_cell(sheet, row, column, cell)
    file.seek(0)

    def blocks() -> Iterator[bytes]:
        with file:
            while block := file.read(1 << 16):
                yield block

    return blocks()


def write_cell(sheet: Any, row: int, column: int, cell: Any) -> None:
    if not isinstance(cell, str):
        sheet.write(row, column, cell)
    elif len(cell.encode("utf-16-le")) > 2 * CELL_CHARACTERS:
        raise UserError(
            "Row {row} has a text too long for an Excel cell. Export as CSV.", row=row + 1
        )
    elif cell.startswith("<r>") and cell.endswith("</r>"):  # The library would take it for markup.
        sheet.write_rich_string(row, column, cell[:1], cell[1:2], cell[2:])
    elif cell:
        sheet.write_string(row, column, cell)
