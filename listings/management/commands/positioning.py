from typing import Any

from listings.commands import MarketCommand
from listings.positioning import positions_of
from listings.queries import market_versions, own_offers
from listings.scoring import score_listings
from listings.serializers import OfferSerializer


class Command(MarketCommand):
    help = "Print all that is known of each own offer in a market, as JSON Lines."

    def handle(self, **options: Any) -> None:
        market = self.market(options)
        organisation = market.organisation
        own = list(own_offers(organisation).filter(market=market))
        if market.pk in market_versions(organisation):
            score_listings(organisation, market.pk, [one.pk for one in own])
        if not own:
            self.say(f"No listing in {market.name} is yours. Use `claim_listing`.")
        for position in positions_of(organisation, own):
            self.write_json(OfferSerializer(position).data)
