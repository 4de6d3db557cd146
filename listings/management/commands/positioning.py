from typing import Any

from listings.commands import MarketCommand
from listings.offers.queries import own_offers
from listings.positioning.positions import positions_of
from listings.positioning.serializers import OfferSerializer
from listings.prediction.queries import market_versions
from listings.prediction.scoring import score_listings


class Command(MarketCommand):
    help = "Print all that is known of each own offer in a market, as JSON Lines."

    def handle(self, **options: Any) -> None:
        market = self.market(options)
        organisation = market.organisation
        own = list(own_offers(organisation).filter(market=market))
        if market.pk in market_versions(organisation):
            score_listings(organisation, market.pk, [offer.pk for offer in own])
        if not own:
            self.say(f"No listing in {market.name} is yours. Use `claim_listing`.")
        for position in positions_of(organisation, own):
            self.write_json(OfferSerializer(position).data)
