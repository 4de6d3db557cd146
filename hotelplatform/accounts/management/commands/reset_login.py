from typing import Any

from django.core.management import CommandParser

from hotelplatform.accounts.models import User
from hotelplatform.accounts.services import reset_login
from hotelplatform.common.commands import PlatformCommand
from mlcore.errors import UserError


class Command(PlatformCommand):
    help = "Give a user a new password, print it, and turn their two-factor login off."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, username: str, **options: Any) -> None:
        if not (user := User.objects.filter(username=User.normalize_username(username)).first()):
            raise UserError("There is no user {username!r}.", username=username)
        self.stdout.write(reset_login(user))
