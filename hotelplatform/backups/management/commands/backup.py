from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from hotelplatform.backups.writing import back_up, needs_key
from hotelplatform.common.commands import PlatformCommand
from hotelplatform.common.installation_lock import installation_lock


class Command(PlatformCommand):
    help = "Write the database and the model files to one file. The server may be running."
    needs_database = False  # Not a migrated one: a backup comes before an upgrade.

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **options: Any) -> None:
        with installation_lock():
            self.write_json(back_up(file))
            if needs_key():
                self.say(
                    f"Its secrets are encrypted. Keep a copy of {settings.KEY_FILE} apart from it: "
                    "another machine needs that to restore them."
                )
