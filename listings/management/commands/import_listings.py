from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hotelplatform.accounts.queries import organisation_named
from hotelplatform.intake.commands import add_file_options, file_options, print_report
from listings.commands import MarketCommand
from listings.services import import_listings


class Command(MarketCommand):
    help = "Import an Inside Airbnb listings file into a market, creating it. Does not score."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--json", action="store_true")
        add_file_options(parser)

    def handle(self, file: Path, org: str, market: str, json: bool, **options: Any) -> None:
        organisation = organisation_named(org)
        with file.open("rb") as opened:
            report = import_listings(organisation, market, file.name, opened, file_options(options))
        print_report(self, report, json)
