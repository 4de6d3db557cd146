"""Reads reviews with the scores of one version for each language, so that no figure mixes two."""

import datetime as dt
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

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
    Value,
)
from django.db.models.functions import TruncMonth

from hotelplatform.accounts.models import Organisation
from hotelplatform.hotels.models import Hotel
from mlcore.intervals import wilson
from mlcore.sentiment.prior import positive_from
from reviews.models import Review, Score
from reviews.versions import Serving, serving_of

LABELS = ("positive", "negative", "urgent")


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
    model_version: str  # That of the hotel's commonest language.
    model_versions: dict[str, str]
    prior: float
    overall: Summary
    months: list[Summary]


def unscored_reviews(organisation: Organisation, serving: Serving, basis: str) -> QuerySet[Review]:
    """Those with no score from their language's version, or with one on another basis."""
    current = Score.objects.filter(review=OuterRef("pk"), basis=basis)
    scored = current.filter(serving.serves("model_version", "review__language"))
    return Review.objects.of(organisation).exclude(language="").exclude(Exists(scored))


def scored_reviews(
    organisation: Organisation, hotel: Hotel | None = None, label: str | None = None
) -> QuerySet[Review]:
    """All reviews, or those that "scored" or one of `LABELS` fits. `score_of` gives the score."""
    serving = serving_of(organisation)
    reviews = _joined(organisation, serving).filter(_labelled(label, serving) if label else Q())
    scores = Score.objects.filter(serving.serves("model_version", "review__language"))
    scores = scores.select_related("model_version").defer("model_version__card")
    return reviews.filter(Q(hotel=hotel) if hotel else Q()).prefetch_related(
        Prefetch("scores", scores.annotate(prior=Value(serving.prior)), to_attr="active_scores")
    )


def score_of(review: Review) -> tuple[Score, float] | None:
    """The score, and the prior to read it with."""
    scores: list[Score] = vars(review)["active_scores"]
    return (scores[0], vars(scores[0])["prior"]) if scores else None


def hotel_summaries(organisation: Organisation, hotels: Iterable[Hotel]) -> dict[int, Summary]:
    summaries = {hotel.pk: Summary() for hotel in hotels}
    serving = serving_of(organisation)
    reviews, totals = _joined(organisation, serving), _totals(serving)
    rows: Iterable[Mapping[str, Any]] = (
        reviews.filter(hotel__in=list(summaries)).values("hotel").annotate(**totals)
    )
    for row in rows:
        summaries[row["hotel"]] = Summary(**{name: row[name] for name in totals})
    return summaries


def hotel_sentiment(hotel: Hotel) -> HotelSentiment:
    serving = serving_of(hotel.organisation)
    reviews, totals = _joined(hotel.organisation, serving).filter(hotel=hotel), _totals(serving)
    months = reviews.exclude(date=None).values(month=TruncMonth("date")).annotate(**totals)
    languages = reviews.exclude(language="").values_list("language").annotate(count=Count("pk"))
    versions = {
        language: serving.version_for(language).name
        for language, _ in languages.order_by("-count", "language")
    }
    return HotelSentiment(
        next(iter(versions.values()), serving.bundled.name),
        versions,
        serving.prior,
        Summary(**reviews.aggregate(**totals)),
        [Summary(**row) for row in months.order_by("month")],
    )


def _joined(organisation: Organisation, serving: Serving) -> QuerySet[Review, Any]:
    score = FilteredRelation(
        "scores", condition=serving.serves("scores__model_version", "language")
    )
    return Review.objects.of(organisation).annotate(score=score)


def _labelled(label: str, serving: Serving) -> Q:
    return {
        "positive": Q(score__log_odds__gte=positive_from(serving.prior)),
        "negative": Q(score__log_odds__lt=positive_from(serving.prior)),
        "scored": Q(score__isnull=False),
        "urgent": Q(score__urgent__0__isnull=False),
    }[label]


def _totals(serving: Serving) -> dict[str, Any]:
    return {
        "reviews": Count("pk"),
        "with_text": Count("pk", filter=~Q(language="")),
        "scored": Count("score"),
        "positive": Count("pk", filter=_labelled("positive", serving)),
        "mean_rating": Avg(F("rating") * 5 / F("scale")),
    }
