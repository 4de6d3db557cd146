"""Starts a market's training, and switches its model."""

from hotelplatform.accounts.models import Organisation
from hotelplatform.registry.models import ModelVersion
from hotelplatform.registry.services import activate
from hotelplatform.runs.models import Run
from hotelplatform.runs.services import request_run
from listings.markets.services import score_soon
from listings.models import Market
from listings.prediction.queries import TASK


def train_soon(market: Market) -> Run:
    return request_run(market.organisation, "train_offers", str(market.pk))


def activate_version(organisation: Organisation, version: ModelVersion) -> None:
    activate(organisation, TASK, version, [version.scope])
    score_soon(organisation)
