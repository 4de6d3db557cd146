from typing import Any

from django.core.management import CommandParser

from hotelplatform.intake.exports.commands import add_export_options, print_export
from listings.commands import MarketCommand
from listings.prediction.exports import listing_export


class Command(MarketCommand):
    help = "Write a market's listings with their predictions, as JSON Lines, CSV or XLSX."

    def add_arguments(self, parser: CommandParser) -> None:
        add_export_options(parser)

    def handle(self, **options: Any) -> None:
        print_export(self, listing_export(self.market(options)), options)
