from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hotelplatform.backups.writing import back_up
from hotelplatform.commands import PlatformCommand


class Command(PlatformCommand):
    help = "Write the database and the model files to one file. The server may be running."
    needs_database = False  # Not a migrated one: a backup comes before an upgrade.

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **options: Any) -> None:
        self.write_json(back_up(file))
