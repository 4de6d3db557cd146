"""Runs the sentiment models over stored reviews."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import transaction

from hotelplatform.accounts.models import Organisation
from hotelplatform.hotels.services import mark_changed
from hotelplatform.registry.models import ModelVersion
from hotelplatform.registry.queries import read_model_file
from mlcore.errors import UserError
from mlcore.topics.vocabulary import Vocabulary
from reviews.alerts import raise_urgent_alerts
from reviews.models import Review, Score
from reviews.queries import unscored_reviews
from reviews.results import findings_of
from reviews.versions import Serving, serving_of
from reviews.vocabulary import current_vocabulary

# These import torch, which no page may do, nor a worker before it forks.
if TYPE_CHECKING:
    from mlcore.sentiment.model import SentimentModel
    from mlcore.sentiment.own.model import OwnModel


def bundled_model() -> "SentimentModel":
    return _bundled(settings.SENTIMENT_MODEL, settings.ENCODER)


def log_odds_by(version: ModelVersion, texts: list[str], bundled: Sequence[float]) -> list[float]:
    """What any version says of texts, given what the bundled model says."""
    if version.organisation_id is None:
        return list(bundled)
    return own_model(version.name).log_odds(texts, bundled)


def basis_of(serving: Serving, vocabulary: Vocabulary) -> str:
    return hashlib.sha256((serving.bundled.digest + vocabulary.digest).encode()).hexdigest()[:16]


def score_reviews(organisation: Organisation, ids: list[int]) -> int:
    """Score those of `ids` that are unscored, and return how many that was."""
    serving, vocabulary = serving_of(organisation), current_vocabulary()
    basis = basis_of(serving, vocabulary)
    unscored = unscored_reviews(organisation, serving, basis).filter(pk__in=ids)
    reviews = list(unscored)
    if not reviews:
        return 0
    read = {review.pk: review.reading for review in reviews}
    scores = {
        review.pk: Score(
            organisation=organisation,
            review_id=review.pk,
            model_version=serving.version_for(review.language),
            basis=basis,
            **findings_of(read[review.pk], analysis, vocabulary),
        )
        for review, analysis in zip(
            reviews, bundled_model().predict(list(read.values())), strict=True
        )
        if analysis
    }
    for version in set(serving.own.values()):
        if some := [score for score in scores.values() if score.model_version == version]:
            texts = [read[score.review_id].cued for score in some]
            own = log_odds_by(version, texts, [score.log_odds for score in some])
            for score, log_odds in zip(some, own, strict=True):
                score.log_odds = log_odds

    with transaction.atomic():
        organisation.lock()
        # A review that was edited or deleted during inference must not get the old text's score.
        intact = [review.pk for review in unscored.all() if read.get(review.pk) == review.reading]
        stored = Score.objects.bulk_create(
            [scores[pk] for pk in intact if pk in scores],
            update_conflicts=True,
            unique_fields=["review", "model_version"],
            update_fields=[
                "log_odds",
                "opinions",
                "topics",
                "urgent",
                "tags",
                "basis",
                "created_at",
            ],
        )
        Review.objects.filter(pk__in=set(intact) - scores.keys()).update(language="")
        by_id = {review.pk: review for review in reviews}
        mark_changed(by_id[pk].hotel_id for pk in intact)
        raise_urgent_alerts(organisation, stored)
    return len(stored)


@lru_cache(maxsize=1)
def _bundled(folder: Path, encoder: str) -> "SentimentModel":
    from mlcore.sentiment.model import SentimentModel

    return SentimentModel.load(folder, encoder)


@lru_cache(maxsize=4)
def own_model(name: str) -> "OwnModel":
    from mlcore.sentiment.own.model import OwnModel

    try:
        return OwnModel.from_bytes(read_model_file(ModelVersion.objects.get(name=name)))
    except UserError as error:
        raise UserError(f"{error} To go on without it: `activate_sentiment bundled`.") from error
