from typing import Any

from django.core.management import CommandParser

from hotelplatform.accounts.commands import OrganisationCommand
from hotelplatform.accounts.models import Role
from hotelplatform.accounts.queries import organisation_named
from hotelplatform.accounts.services import add_member


class Command(OrganisationCommand):
    help = "Add a member, or change their role. Prints only the password, if the user is new."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--role", choices=Role.values, required=True)

    def handle(self, username: str, org: str, role: str, **options: Any) -> None:
        password = add_member(organisation_named(org), username, role)
        self.say(f"{username} is now {role} of {org}. Password: {'' if password else 'unchanged'}")
        if password:
            self.stdout.write(password)
