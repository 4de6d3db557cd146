"""Gives the export commands their common options and output."""

from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hotelplatform.common.commands import PlatformCommand
from hotelplatform.intake.exports.writers import CONTENT_TYPES, Export, written
from mlcore.errors import UserError
from mlcore.files import atomic_write


def add_export_options(parser: CommandParser) -> None:
    parser.add_argument("--format", choices=CONTENT_TYPES, help="by default the file's, or jsonl")
    parser.add_argument("--output", type=Path, metavar="FILE", help="by default stdout")


def print_export(command: PlatformCommand, export: Export, given: dict[str, Any]) -> None:
    output: Path | None = given["output"]
    suffix = output.suffix[1:].lower() if output else ""
    form = given["format"] or (suffix if suffix in CONTENT_TYPES else "jsonl")
    if output is None:
        if form == "xlsx":
            raise UserError("XLSX needs --output FILE.")
        for block in written(export, form):
            command.stdout.write(block.decode(), ending="")
        return
    with atomic_write(output, mode=0o666) as file:
        file.writelines(written(export, form))
