"""Defines the job that reads the markets' recent reviews, with the models that read one's own."""

from collections.abc import Iterator
from functools import partial

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from hotelplatform.accounts.models import Organisation
from hotelplatform.runs.jobs import PlannedChunk, ScoringJob, Store, id_chunks
from hotelplatform.runs.services import request_run
from listings.market_reviews.queries import (
    bases_of,
    is_read,
    own_topics_in,
    recent_reviews,
    unread_reviews,
)
from listings.models import Market, MarketReview
from mlcore.text.reading import Reading
from reviews.keywords.matching import keyword_findings
from reviews.results.active_models import ActiveModels, active_models_of
from reviews.scoring.chunks import try_scoring
from reviews.scoring.storing import ReadReview
from reviews.storing.gate import language_of

PLANNED_AT_ONCE = 20_000  # Reading a city takes hours, so the newest reviews go first.
KEYWORD_FIELDS = ["own_topics", "keywords"]
MODEL_FIELDS = ["basis", "language", "opinions", "topics", "problems"]


def read_again_soon(organisation: Organisation) -> None:
    if Market.objects.of(organisation).exclude(reviews_by_month={}).exists():
        request_run(organisation, "score_market_reviews")


class ScoreMarketReviews(ScoringJob):
    label = _("Score the markets' reviews")

    def plan(self) -> Iterator[PlannedChunk]:
        """Plan what changed keywords have outdated, which needs no model, and then the unread."""
        digest = keyword_findings(self.organisation).digest
        for market in Market.objects.of(self.organisation):
            outdated = recent_reviews(market).exclude(language="").exclude(keywords=digest)
            if ids := _newest(outdated):
                yield from id_chunks(self.apply_keywords, ids)
            else:
                yield from id_chunks(self.score, _newest(unread_reviews(market)))

    def score(self, ids: list[int]) -> Store:
        active_models = active_models_of(self.organisation)
        bases = bases_of(active_models)
        reviews = list(self._among(ids).exclude(is_read(bases)))
        _read(reviews, active_models)
        for review in reviews:
            review.basis = bases.get(review.language, bases[""])
        self._find_own_topics(reviews)
        return partial(self._store, reviews, MODEL_FIELDS + KEYWORD_FIELDS)

    def apply_keywords(self, ids: list[int]) -> Store:
        reviews = list(self._among(ids))
        self._find_own_topics(reviews)
        return partial(self._store, reviews, KEYWORD_FIELDS)

    def _among(self, ids: list[int]) -> QuerySet[MarketReview]:
        return MarketReview.objects.of(self.organisation).filter(pk__in=ids)

    def _find_own_topics(self, reviews: list[MarketReview]) -> None:
        finder = keyword_findings(self.organisation)
        for review in reviews:
            if review.language:
                review.own_topics, review.keywords = own_topics_in(review, finder), finder.digest

    def _store(self, reviews: list[MarketReview], fields: list[str]) -> int:
        # A review that was edited meanwhile must not get its old text's findings.
        wordings = dict(self._among([review.pk for review in reviews]).values_list("pk", "wording"))
        intact = [review for review in reviews if wordings.get(review.pk) == review.wording]
        return MarketReview.objects.bulk_update(intact, fields, 100)

    @classmethod
    def backlog(cls, organisation: Organisation) -> tuple[int, None]:
        markets = Market.objects.of(organisation)
        return sum(unread_reviews(market).count() for market in markets), None


def _newest(reviews: QuerySet[MarketReview]) -> list[int]:
    return list(reviews.order_by("-date").values_list("pk", flat=True)[:PLANNED_AT_ONCE])


def _read(reviews: list[MarketReview], active_models: ActiveModels) -> None:
    """Set each review's findings. One that no model can read is left with no language."""
    readable = {}
    for review in reviews:
        vars(review).update(MarketReview.unread_values())
        if language := language_of({"text": review.text}):
            reading = Reading.of({"text": review.text}, language)
            readable[review] = ReadReview(review.pk, reading)
    scores = try_scoring(list(readable.values()), active_models, {})
    for (review, read), score in zip(readable.items(), scores, strict=True):
        if score:
            review.language, review.opinions = read.reading.language, score.opinions
            review.topics, review.problems = score.topics, score.problems
