from typing import Any

from hotelplatform.registry.queries import read_model_file
from listings.commands import MarketCommand
from listings.markets.queries import ontology_of
from listings.prediction.predictors import spotlight
from listings.prediction.queries import market_versions
from mlcore.graph.build import turtle
from mlcore.graph.knowledge import Knowledge
from mlcore.offers.model import OfferModel


class Command(MarketCommand):
    help = "Print a market's knowledge graph as Turtle, linked as its model is, if it has one."

    def handle(self, **options: Any) -> None:
        market = self.market(options)
        listings = list(market.snapshot.order_by("external_id"))
        offers = [listing.offer for listing in listings]
        if version := market_versions(market.organisation).get(market.pk):
            model = OfferModel.from_bytes(read_model_file(version))
            knowledge = Knowledge.from_record(model.knowledge, spotlight())
        else:
            knowledge = Knowledge.of_market(offers, ontology_of(market.organisation), spotlight())
        for piece in turtle(offers, [listing.outcome for listing in listings], knowledge):
            self.stdout.write(piece)
