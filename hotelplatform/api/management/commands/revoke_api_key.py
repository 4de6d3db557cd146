from typing import Any

from django.core.management import CommandParser

from hotelplatform.accounts.commands import OrganisationCommand
from hotelplatform.accounts.keys import PREFIX_LENGTH, revoke_api_key
from hotelplatform.accounts.queries import organisation_named


class Command(OrganisationCommand):
    help = "Revoke an API key."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("start", help=f"the key's first {PREFIX_LENGTH} characters")

    def handle(self, start: str, org: str, **options: Any) -> None:
        revoke_api_key(organisation_named(org), start)
        self.stdout.write("Revoked.")
