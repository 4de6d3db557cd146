from typing import Any

from django.core.management import CommandParser

from hotelplatform.accounts.services import create_organisation
from hotelplatform.common.commands import PlatformCommand


class Command(PlatformCommand):
    help = "Create an organisation."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--name", default="", help="the name that pages show")

    def handle(self, slug: str, name: str, **options: Any) -> None:
        self.stdout.write(f"Created the organisation {create_organisation(slug, name).slug}.")
