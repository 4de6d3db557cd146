"""Runs the sentiment model over stored reviews."""

from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import transaction

from hotelplatform.accounts.models import Organisation
from reviews.models import Review, Score
from reviews.queries import sentiment_version, unscored_reviews

if TYPE_CHECKING:
    from mlcore.sentiment.model import SentimentModel


def sentiment_model() -> "SentimentModel":
    return _load(settings.SENTIMENT_MODEL, settings.ENCODER)


@lru_cache(maxsize=1)
def _load(folder: Path, encoder: str) -> "SentimentModel":
    from mlcore.sentiment.model import SentimentModel  # torch: never in a page, nor before a fork.

    return SentimentModel.load(folder, encoder)


def score_reviews(organisation: Organisation, ids: list[int]) -> int:
    """Score those of `ids` that are unscored, and return how many that was."""
    version = sentiment_version()
    unscored = unscored_reviews(organisation, version).filter(pk__in=ids)
    read = {review.pk: review.words for review in unscored}
    if not read:
        return 0
    analyses = dict(zip(read, sentiment_model().predict(list(read.values())), strict=True))

    with transaction.atomic():
        organisation.lock()
        # A review that was edited or deleted during inference must not get the old text's score.
        intact = [review.pk for review in unscored.all() if read.get(review.pk) == review.words]
        scores = Score.objects.bulk_create(
            Score(
                organisation=organisation,
                review_id=pk,
                model_version=version,
                positive=analysis.positive,
                opinions=[asdict(opinion) for opinion in analysis.opinions],
            )
            for pk in intact
            if (analysis := analyses[pk])
        )
        Review.objects.filter(pk__in=[pk for pk in intact if not analyses[pk]]).update(language="")
    return len(scores)
