from typing import Any

from hotelplatform.runs.foreground import run_here
from hotelplatform.runs.services import request_run
from listings.commands import MarketCommand
from listings.queries import require_version


class Command(MarketCommand):
    help = "Train, evaluate and activate a market's visit and rating classifiers."

    def handle(self, **options: Any) -> None:
        market = self.market(options)
        run_here(lambda: request_run(market.organisation, "train_offers", str(market.pk)))
        version = require_version(market)
        self.write_json({"version": version.name, **version.card})
