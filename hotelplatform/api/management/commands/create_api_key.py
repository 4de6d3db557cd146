from typing import Any

from django.core.management import CommandParser

from hotelplatform.accounts.commands import OrganisationCommand
from hotelplatform.accounts.keys import create_api_key
from hotelplatform.accounts.queries import organisation_named
from hotelplatform.common.cleaning import clean_name, limited
from hotelplatform.hotels.queries import hotel_named


class Command(OrganisationCommand):
    help = "Create an API key and print it. It cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--read-only", action="store_true")
        parser.add_argument("--name", default="", help="what it is for")
        parser.add_argument("--hotel", action="append", default=[], help="limit it to these")
        parser.add_argument("--days", type=int, help="until it expires; by default never")

    def handle(self, org: str, read_only: bool, hotel: list[str], **options: Any) -> None:
        organisation = organisation_named(org)
        key = create_api_key(
            organisation,
            can_write=not read_only,
            name=limited(clean_name(options["name"]), "name", 200),
            hotels=[hotel_named(organisation, name).pk for name in hotel],
            days=options["days"],
        )
        self.stdout.write(key)
