from typing import Any

from listings.commands import MarketCommand
from listings.markets.queries import ontology_of
from mlcore.graph.amenities import Amenities
from mlcore.graph.coverage import amenity_coverage


class Command(MarketCommand):
    help = "Print the share of a market's amenity mentions that are mapped, and list the rest."

    def handle(self, **options: Any) -> None:
        market = self.market(options)
        offers = [listing.offer for listing in market.snapshot.order_by("pk").iterator()]
        self.write_json(amenity_coverage(offers, Amenities(ontology_of(market.organisation))))
