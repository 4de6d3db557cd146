"""Provides the base of our commands: results go to stdout, and a failure is one line."""

from contextlib import nullcontext
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from hotelplatform.common.installation_lock import installation_lock
from hotelplatform.common.json_lines import json_line
from mlcore.errors import UserError


class PlatformCommand(BaseCommand):
    # If true, it holds the installation's lock and refuses a database that is not migrated. It is
    # false for commands that use no database, and for those that lock or migrate it themselves.
    needs_database = True
    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            with installation_lock() if self.needs_database else nullcontext():
                if self.needs_database and not is_migrated():
                    raise UserError("The database is not up to date. Run `hotelplatform migrate`.")
                return super().execute(*args, **options)
        except UserError as error:
            raise CommandError(str(error)) from error
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error

    def say(self, progress: str) -> None:
        self.stderr.write(progress, style_func=str)

    def write_json(self, value: object) -> None:
        self.stdout.write(json_line(value))


def is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())
