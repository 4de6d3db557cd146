from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hotelplatform.commands import PlatformCommand
from hotelplatform.intake.table import Options, Table, parse_columns
from hotelplatform.intake.values import limited
from hotelplatform.runs.jobs import CHUNK_SIZE
from mlcore.errors import UserError
from mlcore.text.guest_words import guest_words
from mlcore.text.language import detect_language
from reviews.intake import HEADERS
from reviews.models import MAX_TEXT
from reviews.results import result_fields
from reviews.scoring import sentiment_model


class Command(PlatformCommand):
    help = "Print the language, sentiment and aspects of each row's `text`. Uses no database."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--prior", type=float, help="the expected share of positive reviews")
        parser.add_argument("--encoding")
        parser.add_argument("--column", action="append", default=[], metavar="text=HEADER")

    def handle(self, file: Path, prior: float | None, **options: Any) -> None:
        if prior is not None and not 0 < prior < 1:
            raise UserError("--prior must be above 0 and below 1.")
        try:
            with file.open("rb") as opened:
                given = Options(parse_columns(options["column"]), options["encoding"])
                table = Table(opened, {"text": HEADERS["text"]}, given)
            texts = _read_texts(table)
        except UserError as error:
            raise UserError(f"Cannot read {file.name}. {error}") from error
        for note in table.notes:
            self.say(note)
        for start in range(0, len(texts), CHUNK_SIZE):
            self._analyze(texts[start : start + CHUNK_SIZE], prior)

    def _analyze(self, texts: list[str], prior: float | None) -> None:
        words = [guest_words(text) for text in texts]
        for text, own, found in zip(
            texts, words, sentiment_model().predict(words, prior), strict=True
        ):
            if found:
                fields = result_fields(text, found.positive, map(asdict, found.opinions))
                self.write_json({"language": detect_language(own), **fields})
            else:
                self.write_json({"language": None, **result_fields(text)})


def _read_texts(table: Table) -> list[str]:
    if "text" not in table:
        raise table.lacks("text column", "Name it with --column text=HEADER.")
    texts = []
    for row in table.rows():
        if row.damage:  # Skipping it would put every later result beside the wrong row.
            raise UserError(f"Row {row.number}: {row.damage}")
        texts.append(limited(row.cells["text"], f"text of row {row.number}", MAX_TEXT))
    return texts
