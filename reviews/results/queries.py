"""Reads reviews with the scores of one version for each language, so that no figure mixes two."""

import hashlib
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, F, FilteredRelation, OuterRef, Prefetch, Q, QuerySet, Value
from django.db.models.functions import Coalesce
from django.db.models.lookups import LessThan

from hotelplatform.accounts.models import Organisation
from hotelplatform.common.searching import contains
from mlcore.sentiment.prior import positive_from
from mlcore.sentiment.results import POLARITIES, POSITIVE_RATING
from mlcore.topics.vocabulary import Vocabulary
from reviews.models import TEXT_FIELDS, Handling, Review, Score
from reviews.results.active_models import ActiveModels, active_models_of
from reviews.results.history import STARTING_STATE
from reviews.results.tags import COMPLAINING, SIGNS, URGENT, aspect_tag, topic_tag

SENTIMENTS = (*POLARITIES, "lukewarm", "complaining", "low_rated", "urgent", "scored", "failed")
GOOD_RATING = 3.5  # Out of 5. A positive review with a lower rating is lukewarm.
STARS = F("rating") * 5 / F("scale")  # The rating out of 5.
LOW_RATED = Q(LessThan(STARS, POSITIVE_RATING))
NOT_DONE = ~Q(state=Handling.State.DONE)  # For `joined`.
NEWEST_FIRST = (F("date").desc(nulls_last=True), "-pk")


@dataclass(frozen=True)
class Pick:
    """What reviews must say. A blank field asks for nothing."""

    sentiment: str = ""  # One of SENTIMENTS.
    aspect: str = ""
    topic: str = ""  # Of that aspect.
    polarity: str = ""  # Of an opinion: on the topic, else on the aspect, else on anything.
    rated: bool = False
    open: bool = False  # Not marked as done.
    q: str = ""  # Words that must all occur.

    def condition(self, active_models: ActiveModels) -> Q:
        condition = labelled(self.sentiment, active_models) if self.sentiment else Q()
        if self.aspect or self.polarity:
            sides = [self.polarity] if self.polarity else POLARITIES
            condition &= Q(
                *(("score__tags__contains", self._tag(s)) for s in sides), _connector="OR"
            )
        if self.rated:
            condition &= Q(rating__isnull=False)
        if self.open:
            condition &= NOT_DONE
        # By substring, since full-text search misses Chinese words of two characters.
        for word in self.q.split():
            condition &= Q(*(contains(name, word) for name in TEXT_FIELDS), _connector="OR")
        return condition

    def _tag(self, polarity: str) -> str:
        if self.topic:
            return f"|{topic_tag(polarity, self.aspect, self.topic)}|"
        return f"|{aspect_tag(polarity, self.aspect)}|" if self.aspect else f"|{SIGNS[polarity]}"


def basis_of(active_models: ActiveModels, vocabulary: Vocabulary) -> str:
    return hashlib.sha256((active_models.bundled.digest + vocabulary.digest).encode()).hexdigest()[
        :16
    ]


def unscored_reviews(
    organisation: Organisation, active_models: ActiveModels, basis: str
) -> QuerySet[Review]:
    """Those with no score from their language's version, or with one on another basis."""
    current = Score.objects.filter(review=OuterRef("pk"), basis=basis)
    scored = current.filter(active_models.serves("model_version", "review__language"))
    readable = Review.objects.of(organisation).exclude(language="").filter(error="")
    return readable.exclude(Exists(scored))


def joined(organisation: Organisation, active_models: ActiveModels) -> QuerySet[Review, Any]:
    """With `score`, and with the handling's fields, which have their defaults where it has none."""
    score = FilteredRelation(
        "scores", condition=active_models.serves("scores__model_version", "language")
    )
    return Review.objects.of(organisation).alias(
        score=score,
        correction=Coalesce("handling__label", Value("")),
        is_false_alarm=Coalesce("handling__is_false_alarm", Value(False)),
        state=Coalesce("handling__state", STARTING_STATE),
    )


def labelled(sentiment: str, active_models: ActiveModels) -> Q:
    """For `joined`. An operator's correction overrules the model."""
    scored, threshold = Q(score__isnull=False), positive_from(active_models.prior)
    affirmed, negated = (scored & Q(correction=label) for label in POLARITIES)
    positive = affirmed | Q(correction="", score__log_odds__gte=threshold)
    complaining = negated | Q(correction="", score__tags__contains=f"|{COMPLAINING}|")
    return {
        "positive": positive,
        "negative": negated | Q(correction="", score__log_odds__lt=threshold),
        "lukewarm": positive & (complaining | Q(LessThan(STARS, GOOD_RATING))),
        "complaining": complaining,
        "low_rated": LOW_RATED,
        "urgent": Q(score__tags__contains=f"|{URGENT}", is_false_alarm=False),
        "scored": scored,
        "failed": with_status("failed"),
    }[sentiment]


def with_status(status: str) -> Q:
    """For `joined`."""
    waiting = Q(score__isnull=True) & ~Q(language="")
    return {
        "scored": Q(score__isnull=False),
        "pending": waiting & Q(error=""),
        "failed": waiting & ~Q(error=""),
        "no_text": Q(language=""),
    }[status]


def reviews_with_scores(
    organisation: Organisation, pick: Pick | None = None, active_models: ActiveModels | None = None
) -> QuerySet[Review]:
    """Ready for `score_of`, `state_of` and `handling_of`. With no `pick`, unscored ones too."""
    active_models = active_models or active_models_of(organisation)
    scores = Score.objects.filter(active_models.serves("model_version", "review__language"))
    scores = scores.select_related("model_version").defer("model_version__card")
    reviews = joined(organisation, active_models).filter((pick or Pick()).condition(active_models))
    reviews = reviews.annotate(state=F("state"))
    return reviews.select_related("hotel", "handling").prefetch_related(
        Prefetch(
            "scores", scores.annotate(prior=Value(active_models.prior)), to_attr="active_scores"
        )
    )


def score_of(review: Review) -> tuple[Score, float] | None:
    """The score, and the prior to read it with."""
    scores: list[Score] = vars(review)["active_scores"]
    return (scores[0], vars(scores[0])["prior"]) if scores else None


def state_of(review: Review) -> Handling.State:
    return Handling.State(vars(review)["state"])


def handling_of(review: Review) -> Handling:
    """An unsaved one, if no operator has touched the review."""
    return getattr(review, "handling", None) or Handling()
