"""Reads reviews with the scores of one model version, so that no figure mixes two."""

import datetime as dt
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db.models import (
    Avg,
    Count,
    Exists,
    F,
    FilteredRelation,
    OuterRef,
    Prefetch,
    Q,
    QuerySet,
)
from django.db.models.functions import TruncMonth

from hotelplatform.accounts.models import Organisation
from hotelplatform.hotels.models import Hotel
from hotelplatform.registry.models import ModelVersion
from hotelplatform.registry.services import register_bundled
from mlcore.intervals import wilson
from mlcore.sentiment.card import read_card
from mlcore.sentiment.results import POSITIVE_FROM
from reviews.models import Review, Score

LABEL_FILTERS = {
    "positive": Q(score__positive__gte=POSITIVE_FROM),
    "negative": Q(score__positive__lt=POSITIVE_FROM),
}
_TOTALS = {
    "reviews": Count("pk"),
    "with_text": Count("pk", filter=~Q(language="")),
    "scored": Count("score"),
    "positive": Count("pk", filter=LABEL_FILTERS["positive"]),
    "mean_rating": Avg(F("rating") * 5 / F("scale")),
}


@dataclass(frozen=True)
class Summary:
    reviews: int = 0
    with_text: int = 0
    scored: int = 0
    positive: int = 0
    mean_rating: float | None = None  # Out of 5.
    month: dt.date | None = None

    @property
    def pending(self) -> int:
        return self.with_text - self.scored

    @property
    def negative(self) -> int:
        return self.scored - self.positive

    @property
    def positive_share(self) -> float | None:
        return self.positive / self.scored if self.scored else None

    @property
    def interval(self) -> tuple[float, float] | None:
        return wilson(self.positive, self.scored) if self.scored else None


@dataclass(frozen=True)
class HotelSentiment:
    version: ModelVersion
    overall: Summary
    months: list[Summary]


def sentiment_version() -> ModelVersion:
    return register_bundled("sentiment", read_card(settings.SENTIMENT_MODEL))


def unscored_reviews(organisation: Organisation, version: ModelVersion) -> QuerySet[Review]:
    scored = Score.objects.filter(review=OuterRef("pk"), model_version=version)
    return Review.objects.of(organisation).exclude(language="").exclude(Exists(scored))


def scored_reviews(
    organisation: Organisation, hotel: Hotel | None = None, label: str | None = None
) -> QuerySet[Review]:
    """All reviews, or those with one label. `score_of` gives each one's score."""
    version = sentiment_version()
    reviews = _joined(organisation, version).filter(LABEL_FILTERS[label] if label else Q())
    scores = Score.objects.filter(model_version=version).select_related("model_version")
    scores = scores.defer("model_version__card")
    return reviews.filter(Q(hotel=hotel) if hotel else Q()).prefetch_related(
        Prefetch("scores", scores, to_attr="active_scores")
    )


def score_of(review: Review) -> Score | None:
    scores: list[Score] = vars(review)["active_scores"]
    return scores[0] if scores else None


def hotel_summaries(organisation: Organisation, hotels: Iterable[Hotel]) -> dict[int, Summary]:
    summaries = {hotel.pk: Summary() for hotel in hotels}
    reviews = _joined(organisation, sentiment_version()).filter(hotel__in=list(summaries))
    rows: Iterable[Mapping[str, Any]] = reviews.values("hotel").annotate(**_TOTALS)
    for totals in rows:
        summaries[totals["hotel"]] = Summary(**{name: totals[name] for name in _TOTALS})
    return summaries


def hotel_sentiment(hotel: Hotel) -> HotelSentiment:
    version = sentiment_version()
    reviews = _joined(hotel.organisation, version).filter(hotel=hotel)
    months = reviews.exclude(date=None).values(month=TruncMonth("date")).annotate(**_TOTALS)
    return HotelSentiment(
        version,
        Summary(**reviews.aggregate(**_TOTALS)),
        [Summary(**totals) for totals in months.order_by("month")],
    )


def _joined(organisation: Organisation, version: ModelVersion) -> QuerySet[Review, Any]:
    score = FilteredRelation("scores", condition=Q(scores__model_version=version))
    return Review.objects.of(organisation).annotate(score=score)
