from typing import Any

from listings.commands import MarketCommand
from listings.queries import exported_listings


class Command(MarketCommand):
    help = "Print a market's listings with their predictions, as JSON Lines."

    def handle(self, **options: Any) -> None:
        for listing in exported_listings(self.market(options)):
            self.write_json(listing)
