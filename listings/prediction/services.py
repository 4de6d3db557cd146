"""Starts a market's training, and switches its model."""

from hotelplatform.accounts.models import Organisation
from hotelplatform.registry import services as registry
from hotelplatform.registry.models import ModelVersion
from hotelplatform.registry.queries import read_model_file
from hotelplatform.runs.models import Run
from hotelplatform.runs.services import request_run
from listings.markets.services import score_soon
from listings.models import Market


def train_soon(market: Market) -> Run:
    return request_run(market.organisation, "train_offers", str(market.pk))


def activate_version(organisation: Organisation, version: ModelVersion) -> None:
    read_model_file(version)  # A damaged one must not replace one that works.
    registry.activate(organisation, version)
    score_soon(organisation)
