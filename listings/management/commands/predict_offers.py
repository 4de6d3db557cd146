from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hotelplatform.intake.commands import add_file_options, file_options, print_remarks
from hotelplatform.intake.report import Report
from listings.commands import MarketCommand
from listings.intake import ListingSource
from listings.models import Listing
from listings.predictors import predictor_of
from listings.queries import require_version


class Command(MarketCommand):
    help = "Print both probabilities for each listing in a file. Stores nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        add_file_options(parser)

    def handle(self, file: Path, **options: Any) -> None:
        version = require_version(self.market(options))
        report = Report()
        with file.open("rb") as opened:
            source = ListingSource(file.name, opened, file_options(options), report)
        for batch in source.batches(keep_repeats=True):
            offers = [Listing(**record.values).offer for record in batch]
            for offer, chances in zip(offers, predictor_of(version).predict(offers), strict=True):
                self.write_json({"id": offer.external_id, **vars(chances)})
        print_remarks(self, report)
