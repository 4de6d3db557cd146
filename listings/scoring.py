"""Trains a market's model, and runs it over listings."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import transaction
from tqdm import tqdm

from hotelplatform.accounts.models import Organisation
from hotelplatform.registry.models import ModelVersion
from hotelplatform.registry.queries import read_model_file
from hotelplatform.registry.services import activate, register
from hotelplatform.runs.jobs import CHUNK_SIZE
from listings.models import Listing, Market, Prediction
from listings.queries import TASK, market_versions, unscored_listings
from listings.services import score_soon
from mlcore.graph.offer import Offer

# These import torch, which no page may do, nor a worker before it forks.
if TYPE_CHECKING:
    from mlcore.embedding import TextEmbedder
    from mlcore.offers.model import Chances, OfferModel


def train_market(market: Market) -> int:
    """Train, store every listing's prediction, then activate. Return the number of listings."""
    from mlcore.offers.training import train

    listings = list(market.listings.order_by("external_id"))
    offers, outcomes = [one.offer for one in listings], [one.outcome for one in listings]
    with tqdm(desc="Reading listings", total=len(offers), delay=2, disable=None) as progress:
        trained = train(offers, outcomes, _embedder(settings.ENCODER), progress.update)
    card = {"encoder": settings.ENCODER, "metrics": trained.metrics}
    organisation = market.organisation
    version = register(organisation, TASK, str(market.pk), trained.model.to_bytes(), card)
    for start in range(0, len(listings), CHUNK_SIZE):
        some = slice(start, start + CHUNK_SIZE)
        _store(organisation, version, listings[some], trained.chances[some])
    activate(organisation, version)
    if unscored_listings(organisation, version).exists():
        score_soon(organisation)
    return len(listings)


def score_listings(organisation: Organisation, market_id: int, ids: list[int]) -> int:
    """Score those of `ids` that are unscored, and return how many that was."""
    version = market_versions(organisation)[market_id]
    listings = list(unscored_listings(organisation, version).filter(pk__in=ids))
    if not listings:
        return 0
    return _store(
        organisation, version, listings, predict(version, [one.offer for one in listings])
    )


def predict(version: ModelVersion, offers: Sequence[Offer]) -> list["Chances"]:
    return _model(version.name).predict(offers, _embedder(settings.ENCODER))


@transaction.atomic
def _store(
    organisation: Organisation,
    version: ModelVersion,
    listings: list[Listing],
    chances: list["Chances"],
) -> int:
    organisation.lock()
    # A listing that changed during inference must not get its old self's prediction.
    unscored = unscored_listings(organisation, version).filter(pk__in=[one.pk for one in listings])
    current = {listing.pk: listing.offer for listing in unscored}
    predictions = Prediction.objects.bulk_create(
        Prediction(organisation=organisation, listing=listing, model_version=version, **vars(pair))
        for listing, pair in zip(listings, chances, strict=True)
        if current.get(listing.pk) == listing.offer
    )
    return len(predictions)


@lru_cache(maxsize=1)
def _embedder(encoder: str) -> "TextEmbedder":
    from mlcore.embedding import TextEmbedder

    return TextEmbedder(encoder)


@lru_cache(maxsize=4)
def _model(name: str) -> "OfferModel":
    from mlcore.offers.model import OfferModel

    return OfferModel.from_bytes(read_model_file(ModelVersion.objects.get(name=name)))
