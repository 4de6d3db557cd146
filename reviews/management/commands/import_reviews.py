from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hotelplatform.accounts.commands import OrganisationCommand
from hotelplatform.accounts.queries import organisation_named
from hotelplatform.intake.commands import add_file_options, file_options, print_report
from reviews.services import import_reviews


class Command(OrganisationCommand):
    help = "Import reviews, creating their hotels. Does not score."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--hotel", default="", help="the hotel that the files are about")
        parser.add_argument("--json", action="store_true")
        add_file_options(parser)

    def handle(self, files: list[Path], org: str, hotel: str, json: bool, **options: Any) -> None:
        with ExitStack() as stack:
            opened = [(path.name, stack.enter_context(path.open("rb"))) for path in files]
            report = import_reviews(organisation_named(org), opened, file_options(options), hotel)
        print_report(self, report, json)
