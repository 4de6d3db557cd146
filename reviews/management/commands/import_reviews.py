from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hotelplatform.accounts.commands import OrganisationCommand
from hotelplatform.intake.imports.commands import add_import_options, import_files


class Command(OrganisationCommand):
    help = "Import reviews, creating their hotels. Does not score."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--hotel", default="", help="the hotel that the files are about")
        add_import_options(parser)

    def handle(self, files: list[Path], hotel: str, **options: Any) -> None:
        import_files(self, "reviews", files, hotel, options)
