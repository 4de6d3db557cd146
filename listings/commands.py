"""The base class of the commands that work on one market."""

from typing import Any

from django.core.management import CommandParser

from hotelplatform.accounts.commands import OrganisationCommand
from hotelplatform.accounts.queries import organisation_named
from listings.markets.queries import market_named
from listings.models import Market


class MarketCommand(OrganisationCommand):
    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--market", required=True, metavar="NAME")
        return parser

    def market(self, options: dict[str, Any]) -> Market:
        return market_named(organisation_named(options["org"]), options["market"])
