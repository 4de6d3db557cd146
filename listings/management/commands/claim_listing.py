from typing import Any

from django.core.management import CommandParser

from listings.commands import MarketCommand
from listings.offers.claiming import claim_for_hotel_named


class Command(MarketCommand):
    help = "Tie a market's listing to a hotel as its own offer, creating the hotel if it is new."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("listing", help="its id in the market's file")
        parser.add_argument("--hotel", required=True, metavar="NAME")

    def handle(self, listing: str, hotel: str, **options: Any) -> None:
        owner = claim_for_hotel_named(hotel, self.market(options), listing)
        self.stdout.write(f"Listing {listing} is now an offer of {owner.name}.")
