"""Provides the base of the commands that take `--org`."""

from typing import Any

from django.core.management import CommandParser

from hotelplatform.common.commands import PlatformCommand


class OrganisationCommand(PlatformCommand):
    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--org", required=True, metavar="SLUG")
        return parser
