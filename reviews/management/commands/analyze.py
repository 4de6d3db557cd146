from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hotelplatform.common.cleaning import limited
from hotelplatform.common.commands import PlatformCommand
from hotelplatform.intake.columns.opening import Unreadable, open_tables
from hotelplatform.intake.columns.options import Options, parse_columns
from hotelplatform.intake.columns.report import Report
from hotelplatform.intake.columns.table import Table
from hotelplatform.intake.imports.commands import print_remarks
from hotelplatform.runs.jobs import CHUNK_SIZE
from mlcore.errors import UserError
from mlcore.sentiment.prior import DEFAULT_PRIOR
from mlcore.text.language import detect_language
from mlcore.text.reading import Reading, join_parts
from reviews.models import MAX_TEXT, TEXT_FIELDS
from reviews.results.fields import no_result, result_fields, score_from
from reviews.results.findings import findings_of
from reviews.scoring.chunks import bundled_model
from reviews.sources.files.reader import LAYOUT


class Command(PlatformCommand):
    help = "Print the language, sentiment, aspects and problems of each row. Uses no database."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--prior", type=float, default=DEFAULT_PRIOR, help="the expected share of positives"
        )
        parser.add_argument("--encoding")
        parser.add_argument("--column", action="append", default=[], metavar="FIELD=HEADER")

    def handle(self, file: Path, prior: float, **options: Any) -> None:
        if not 0 < prior < 1:
            raise UserError("--prior must be above 0 and below 1.")
        given, report = Options(parse_columns(options["column"]), options["encoding"]), Report()
        with (
            file.open("rb") as opened,
            open_tables([(file.name, opened)], LAYOUT.only(TEXT_FIELDS), given, report) as tables,
        ):
            rows = [row for table in tables for row in _read_rows(table)]
        print_remarks(self, report)
        if rows:
            with ThreadPoolExecutor(1) as other_core:  # It unpacks the detector meanwhile.
                other_core.submit(detect_language, Reading.of(rows[0]).words)
                bundled_model()
        for start in range(0, len(rows), CHUNK_SIZE):
            self._analyze(rows[start : start + CHUNK_SIZE], prior)

    def _analyze(self, rows: list[dict[str, str]], prior: float) -> None:
        analyses = bundled_model().predict([Reading.of(parts) for parts in rows])
        for parts, analysis in zip(rows, analyses, strict=True):
            text, result = join_parts(parts), {"language": None, **no_result()}
            if analysis:
                findings = findings_of(score_from(analysis))
                fields = result_fields(text, findings, analysis.log_odds, prior)
                result = {"language": analysis.language, **fields}
            # With a title or boxes, the offsets count in a text that the file does not hold.
            self.write_json(result if list(parts) == ["text"] else {**result, "text": text})


def _read_rows(table: Table) -> list[dict[str, str]]:
    rows, parts = [], [name for name in TEXT_FIELDS if name in table]
    try:
        for row in table.rows():
            if row.damage:  # Skipping it would put every later result beside the wrong row.
                raise UserError("Row {number}: {damage}", number=row.number, damage=row.damage)
            rows.append(
                {
                    name: limited(row.cells[name], f"{name} of row {row.number}", MAX_TEXT)
                    for name in parts
                }
            )
    except UserError as error:
        raise Unreadable(table.part.name, error) from error
    return rows
