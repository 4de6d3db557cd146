from typing import Any

from django.core.management import CommandParser

from hotelplatform.accounts.commands import OrganisationCommand
from hotelplatform.accounts.queries import organisation_named
from hotelplatform.accounts.services import create_api_key


class Command(OrganisationCommand):
    help = "Create an API key and print it. It cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--read-only", action="store_true")

    def handle(self, org: str, read_only: bool, **options: Any) -> None:
        self.stdout.write(create_api_key(organisation_named(org), can_write=not read_only))
