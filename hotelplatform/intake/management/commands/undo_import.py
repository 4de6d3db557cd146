from typing import Any

from django.core.management import CommandParser

from hotelplatform.accounts.commands import OrganisationCommand
from hotelplatform.accounts.queries import organisation_named
from hotelplatform.intake.imports.queries import imports_of
from hotelplatform.intake.imports.undoing import request_undo
from hotelplatform.runs.foreground import run_here
from mlcore.errors import UserError


class Command(OrganisationCommand):
    help = "Delete the rows that an import created, and restore those that it updated."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("number", type=int, help="as the import printed it")

    def handle(self, number: int, org: str, **options: Any) -> None:
        if not (file_import := imports_of(organisation_named(org)).filter(pk=number).first()):
            raise UserError("{org} has no import {number}.", org=org, number=number)
        is_resumed = file_import.state == file_import.State.UNDOING and file_import.is_busy
        run_here(
            lambda: file_import.run if is_resumed and file_import.run else request_undo(file_import)
        )
        self.stdout.write(f"Import {number}, of {file_import.name}, is undone.")
