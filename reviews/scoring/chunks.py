"""Runs the sentiment models over stored reviews."""

import logging
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import Error as DatabaseError

from hotelplatform.accounts.models import Organisation
from hotelplatform.registry.loading import without_garbage_collection
from hotelplatform.registry.models import ModelVersion
from hotelplatform.registry.queries import read_model_file
from mlcore.errors import UserError
from mlcore.messages import Message
from mlcore.text.reading import Reading
from reviews.models import SCORED_FIELDS, Review, Score
from reviews.results.active_models import ActiveModels, active_models_of
from reviews.results.fields import score_from
from reviews.results.lessons import apply_lessons
from reviews.results.queries import basis_of
from reviews.scoring.backlog import set_aside, unscored_among
from reviews.scoring.storing import ChunkResults, ReadReview

# These import torch, which no page may do, nor a worker before it forks.
if TYPE_CHECKING:
    from mlcore.sentiment.model import SentimentModel
    from mlcore.sentiment.own.model import OwnModel

logger = logging.getLogger(__name__)

HARMLESS = "The room was clean."


def bundled_model() -> "SentimentModel":
    return _bundled(settings.SENTIMENT_MODEL, settings.ENCODER)


def has_bundled_polarity(version: ModelVersion, language: str) -> bool:
    return version.organisation_id is None or language in own_model(version.name).bundled_polarity


def log_odds_by(
    version: ModelVersion, language: str, texts: list[str], bundled: Sequence[float]
) -> list[float]:
    """Return a version's log odds for the texts, given those of the bundled model."""
    if has_bundled_polarity(version, language):
        return list(bundled)
    return own_model(version.name).log_odds(texts, bundled)


def scores_for(readings: Sequence[Reading], active_models: ActiveModels) -> list[Score | None]:
    """Return an unsaved score for each reading, or None where a model can read nothing in it."""
    analyses, basis = bundled_model().predict(readings), basis_of(active_models)
    languages = [reading.language for reading in readings]
    scores = [
        score_from(analysis, model_version=active_models.version_for(language), basis=basis)
        if analysis
        else None
        for language, analysis in zip(languages, analyses, strict=True)
    ]
    for language, version in active_models.own.items():
        rows = zip(readings, scores, languages, strict=True)
        if served := [
            (reading, score) for reading, score, its in rows if score and its == language
        ]:
            texts = [reading.cued for reading, _ in served]
            bundled = [score.log_odds for _, score in served]
            odds = log_odds_by(version, language, texts, bundled)
            for (_, score), own in zip(served, odds, strict=True):
                score.log_odds = own
            apply_lessons(own_model(version.name).lessons, served)
    return scores


def try_scoring(
    reviews: list[ReadReview], active_models: ActiveModels, errors: dict[int, str]
) -> list[Score | None]:
    """Return an unsaved score for each review, or None. `errors` gets those that crash a model."""

    def score(batch: list[ReadReview]) -> list[Score | None]:
        return scores_for([review.reading for review in batch], active_models)

    return _isolating(reviews, score, errors) if reviews else []


def _isolating(
    reviews: list[ReadReview],
    score: Callable[[list[ReadReview]], list[Score | None]],
    errors: dict[int, str],
) -> list[Score | None]:
    """If the model crashes, halve the reviews until the ones to blame are in `errors`."""
    try:
        return score(reviews)
    except (UserError, DatabaseError):
        raise
    except Exception:
        pass
    if half := len(reviews) // 2:
        return _isolating(reviews[:half], score, errors) + _isolating(reviews[half:], score, errors)
    # If plain words crash it too, the fault is not this review's, and this raises.
    score([ReadReview(0, Reading(HARMLESS, language=reviews[0].reading.language))])
    try:
        return score(reviews)
    except Exception as error:
        logger.exception("The model crashed on review %s", reviews[0].pk)
        errors[reviews[0].pk] = Message(
            "The model stopped on it with {error}.", error=type(error).__name__
        )
        return [None]


def blame_review(organisation: Organisation, pk: int, error: str) -> None:
    """Set the review aside, unless this worker also fails on plain words in its language."""
    for language in Review.with_expiring.filter(pk=pk).values_list("language", flat=True):
        scores_for([Reading(HARMLESS, language=language)], active_models_of(organisation))
        set_aside(organisation, pk, error)


def score_reviews(organisation: Organisation, ids: list[int]) -> ChunkResults:
    """Score those of `ids` that are unscored. The caller stores the results."""
    active_models = active_models_of(organisation)
    unscored = unscored_among(organisation, active_models, ids)
    rows = unscored.values_list("pk", "language", *SCORED_FIELDS)
    reviews = [ReadReview.of(*row) for row in rows]

    errors: dict[int, str] = {}
    scores = try_scoring(reviews, active_models, errors)
    return ChunkResults(organisation, active_models, zip(reviews, scores, strict=True), errors)


@lru_cache(maxsize=1)
def _bundled(folder: Path, encoder: str) -> "SentimentModel":
    with without_garbage_collection():
        from mlcore.sentiment.model import SentimentModel

        return SentimentModel.load(folder, encoder)


@lru_cache(maxsize=4)
def own_model(name: str) -> "OwnModel":
    from mlcore.sentiment.own.model import OwnModel

    try:
        return OwnModel.from_bytes(read_model_file(ModelVersion.objects.get(name=name)))
    except UserError as error:
        raise UserError(
            "{error} To go on without it: `activate_sentiment bundled`.", error=error.message
        ) from error
