from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hotelplatform.commands import PlatformCommand
from hotelplatform.intake.table import Options, Table, parse_columns
from hotelplatform.intake.values import limited
from hotelplatform.runs.jobs import CHUNK_SIZE
from mlcore.errors import UserError
from mlcore.sentiment.prior import DEFAULT_PRIOR
from mlcore.text.reading import BOXES, Reading, join_parts
from reviews.intake import HEADERS, require_text_column
from reviews.models import MAX_TEXT, Score
from reviews.results import findings_of, no_result, result_fields
from reviews.scoring import bundled_model
from reviews.vocabulary import current_vocabulary

PARTS = ("text", *BOXES)


class Command(PlatformCommand):
    help = "Print the language, sentiment, aspects and topics of each row. Uses no database."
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
        try:
            with file.open("rb") as opened:
                given = Options(parse_columns(options["column"]), options["encoding"])
                table = Table(opened, {name: HEADERS[name] for name in PARTS}, given)
            rows = _read_rows(table)
        except UserError as error:
            raise UserError(f"Cannot read {file.name}. {error}") from error
        for note in table.notes:
            self.say(note)
        for start in range(0, len(rows), CHUNK_SIZE):
            self._analyze(rows[start : start + CHUNK_SIZE], prior)

    def _analyze(self, rows: list[dict[str, str]], prior: float) -> None:
        readings, vocabulary = [Reading.of(parts) for parts in rows], current_vocabulary()
        analyses = bundled_model().predict(readings)
        for parts, reading, analysis in zip(rows, readings, analyses, strict=True):
            text, result = join_parts(parts), {"language": None, **no_result()}
            if analysis:
                score = Score(**findings_of(reading, analysis, vocabulary))
                result = {"language": analysis.language, **result_fields(text, score, prior)}
            # With boxes, the offsets count in a text that the file does not hold.
            self.write_json(result if list(parts) == ["text"] else {**result, "text": text})


def _read_rows(table: Table) -> list[dict[str, str]]:
    require_text_column(table)
    rows = []
    for row in table.rows():
        if row.damage:  # Skipping it would put every later result beside the wrong row.
            raise UserError(f"Row {row.number}: {row.damage}")
        rows.append(
            {
                name: limited(row.cells[name], f"{name} of row {row.number}", MAX_TEXT)
                for name in PARTS
                if name in table
            }
        )
    return rows
