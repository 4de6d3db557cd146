"""Reads reviews with their scores, from the one active model version of each language."""

from typing import Any

from django.db.models import (
    BooleanField,
    Case,
    Exists,
    F,
    FilteredRelation,
    OuterRef,
    Prefetch,
    Q,
    QuerySet,
    Value,
    When,
)
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact, GreaterThanOrEqual, IsNull, LessThan

from hotelplatform.accounts.models import Organisation
from mlcore.sentiment.prior import positive_threshold
from mlcore.sentiment.results import POLARITIES, POSITIVE_RATING
from reviews.models import HAS_URGENT_TAG, Handling, Review, Score
from reviews.results.active_models import ActiveModels, active_models_of
from reviews.results.corrections import (
    CORRECTED_RESULTS,
    MARKED_NEGATIVE,
    MARKED_POSITIVE,
    UNSCORED,
)
from reviews.results.history import STARTING_STATE

SENTIMENTS = (*POLARITIES, "lukewarm", "complaining", "low_rated", "urgent", "scored", "failed")
STATUSES = ("scored", "pending", "failed", "no_text")
GOOD_RATING = 3.5  # Out of 5. A review with a lower rating never counts as positive.
STARS = F("rating") * 5 / F("scale")  # The rating out of 5.
LOW_RATED = Q(LessThan(STARS, POSITIVE_RATING))
# The log-odds that each star above a good rating adds. At 4 of 5, only words that are 95% sure to
# be negative outweigh it.
ODDS_PER_STAR = 6.0
NOT_DONE = ~Q(state=Handling.State.DONE)
NEWEST_FIRST = (F("date").desc(nulls_last=True), "-pk")


class _MostlyEqual(Exact):
    """It tells SQLite that most rows pass, so that it takes a hotel's index where there is one."""

    def as_sqlite(self, compiler: Any, connection: Any) -> Any:
        sql, parameters = self.as_sql(compiler, connection)
        return f"likely({sql})", parameters


def in_organisation(organisation: Organisation) -> Exact:
    """Return the condition for a query of reviews that has a better index than the organisation."""
    return _MostlyEqual(F("organisation"), organisation.pk)


def basis_of(active_models: ActiveModels) -> str:
    """Return a hash of the bundled model, on which every score depends."""
    return active_models.bundled.digest[:16]


def unscored_reviews(
    organisation: Organisation, active_models: ActiveModels, basis: str
) -> QuerySet[Review]:
    """Return the reviews that lack a score on this basis from their language's version."""
    scored = current_scores(active_models, basis).filter(review=OuterRef("pk"))
    return readable_reviews(organisation).exclude(Exists(scored))


def current_scores(active_models: ActiveModels, basis: str) -> QuerySet[Score]:
    is_active = active_models.serves("model_version", "review__language")
    return Score.objects.filter(is_active, basis=basis)


def readable_reviews(organisation: Organisation) -> QuerySet[Review]:
    return Review.with_expiring.of(organisation).exclude(language="").filter(error="")


def review_results(
    organisation: Organisation,
    active_models: ActiveModels,
    *,
    with_expiring: bool = False,
) -> QuerySet[Review, Any]:
    """Return the reviews with their `score`, its `tags`, their inbox `state`, and the results with
    corrections applied: `log_odds`, `complains`, `is_urgent`, `reads_positive`, which is the label
    of the words alone, and `is_positive`, which figures count.
    """
    is_active = active_models.serves("scores__model_version", "language")
    reviews = (Review.with_expiring if with_expiring else Review.objects).filter(
        in_organisation(organisation)
    )
    return (
        reviews.alias(score=FilteredRelation("scores", condition=is_active))
        .annotate(**CORRECTED_RESULTS, state=Coalesce("handling__state", STARTING_STATE))
        .annotate(is_positive=_counts_as_positive(active_models.prior))
        .alias(
            tags=F("score__tags"),
            reads_positive=GreaterThanOrEqual(
                F("log_odds"), positive_threshold(active_models.prior)
            ),
        )
    )


def _counts_as_positive(prior: float) -> Case:
    """Join a review's rating with its words. The result is null until the review is scored.

    A rating says more than the prior does, so the prior only serves without one.
    """
    words, rating = F("score__log_odds"), (STARS - GOOD_RATING) * ODDS_PER_STAR
    return Case(
        When(UNSCORED, then=None),
        When(MARKED_POSITIVE, then=True),
        When(MARKED_NEGATIVE, then=False),
        When(IsNull(STARS, True), then=GreaterThanOrEqual(words, positive_threshold(prior))),
        When(LessThan(STARS, GOOD_RATING), then=False),
        default=GreaterThanOrEqual(words + rating, 0.0),
        output_field=BooleanField(null=True),
    )


def labelled(sentiment: str) -> Q:
    """Return the condition on `review_results` for one of SENTIMENTS."""
    positive, complaining = Q(is_positive=True), Q(complains=True)
    return {
        "positive": positive,
        "negative": Q(is_positive=False),
        "lukewarm": positive & complaining,
        "complaining": complaining,
        "low_rated": LOW_RATED,
        "urgent": Q(is_urgent=True),
        "scored": with_status("scored"),
        "failed": with_status("failed"),
    }[sentiment]


def may_be_urgent() -> Q:
    """Return a condition on reviews that narrows a search for urgent ones by an index."""
    return Q(pk__in=Score.objects.filter(HAS_URGENT_TAG).values("review"))


def with_status(status: str) -> Q:
    """Return the condition on `review_results` for a scoring status."""
    waiting = Q(tags__isnull=True) & ~Q(language="")
    return {
        "scored": Q(tags__isnull=False),
        "pending": waiting & Q(error=""),
        "failed": waiting & Q(error__gt=""),
        "no_text": Q(language=""),
    }[status]


def reviews_with_scores(
    organisation: Organisation, *conditions: Q, with_expiring: bool = False
) -> QuerySet[Review]:
    """Return `review_results`, scored or not, ready for `score_of` and `handling_of`.

    Only the inbox, urgent alerts and replies may ask for the reviews that expire.
    """
    active_models = active_models_of(organisation)
    scores = Score.objects.filter(active_models.serves("model_version", "review__language"))
    scores = scores.select_related("model_version").defer("model_version__card")
    with_prior = scores.annotate(prior=Value(active_models.prior))
    reviews = review_results(organisation, active_models, with_expiring=with_expiring)
    reviews = reviews.filter(*conditions)
    return reviews.select_related("hotel", "handling", "own_reply").prefetch_related(
        Prefetch("scores", with_prior, to_attr="active_scores")
    )


def score_of(review: Review) -> tuple[Score, float] | None:
    """Return the model's own score, without corrections, and the prior to read it with."""
    scores: list[Score] = vars(review)["active_scores"]
    is_scored = scores and vars(review)["log_odds"] is not None  # Two queries read these.
    return (scores[0], vars(scores[0])["prior"]) if is_scored else None


def state_of(review: Review) -> Handling.State:
    return Handling.State(vars(review)["state"])


def handling_of(review: Review) -> Handling:
    """Return what operators did about the review, which is unsaved if they did nothing."""
    return getattr(review, "handling", None) or Handling()
