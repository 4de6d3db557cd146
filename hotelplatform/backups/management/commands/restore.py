from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hotelplatform.backups.restoring import restore
from hotelplatform.commands import PlatformCommand


class Command(PlatformCommand):
    help = "Load a backup into SQLite or Postgres, and migrate it. Stop the server first."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--overwrite", action="store_true", help="replace all existing data")

    def handle(self, file: Path, overwrite: bool, **options: Any) -> None:
        self.write_json(restore(file, overwrite=overwrite))
