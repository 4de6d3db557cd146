from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hotelplatform.intake.imports.commands import add_import_options, import_files
from listings.commands import MarketCommand


class Command(MarketCommand):
    help = "Import a file of listings into a market, creating it. Does not score."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        add_import_options(parser)

    def handle(self, file: Path, market: str, **options: Any) -> None:
        import_files(self, "listings", [file], market, options)
