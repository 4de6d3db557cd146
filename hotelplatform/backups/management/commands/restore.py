from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hotelplatform.backups.restoring import RestoreOptions, restore
from hotelplatform.common.commands import PlatformCommand
from hotelplatform.common.installation_lock import installation_lock
from hotelplatform.common.stored_secrets import forget_unreadable_secrets


class Command(PlatformCommand):
    help = "Load a backup into SQLite or Postgres, and migrate it. Stop the server first."
    needs_database = False  # It replaces the database, which may be empty or out of date.

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--overwrite", action="store_true", help="replace all existing data")
        parser.add_argument(
            "--key-file", type=Path, help="the encryption_key of the machine that made the backup"
        )
        parser.add_argument(
            "--forget-secrets",
            action="store_true",
            help="if that key is lost: drop the two-factor logins, webhooks and sources",
        )

    def handle(
        self,
        file: Path,
        overwrite: bool,
        key_file: Path | None,
        forget_secrets: bool,
        **options: Any,
    ) -> None:
        with installation_lock(exclusive=True):
            counts = restore(file, RestoreOptions(overwrite, key_file, forget_secrets))
            forgotten = {"forgotten": forget_unreadable_secrets()} if forget_secrets else {}
        self.write_json(counts | forgotten)
