"""Answers the questions about one hotel, for pages and the API alike."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from hotelplatform.hotels.models import Hotel
from mlcore.errors import UserError
from mlcore.sentiment.taxonomy import PROBLEMS
from mlcore.statistics.change import AspectChange, Change, explain_change
from mlcore.statistics.costs import Cost, complaint_costs
from mlcore.statistics.intervals import Share
from reviews.figures.hotel_summaries import stored_reviews
from reviews.figures.outcomes import outcome_of
from reviews.figures.problem_counts import ProblemChange, by_problem, problem_changes
from reviews.figures.quotes import Quote, quotes_by_aspect, quotes_by_problem
from reviews.figures.scored_reviews import ScoredReviews, sample_of
from reviews.figures.summaries import Mentions, Summary, by_aspect, by_month, summarise
from reviews.models import Score
from reviews.results.active_models import ActiveModels, active_models_of
from reviews.results.filters import Period, ReviewFilter


@dataclass(frozen=True)
class Provenance:
    """Provenance says which models, prior and scores a figure comes from."""

    model_version: str  # It scores the commonest language.
    model_versions: dict[str, str]
    prior: float
    scored_at: dt.datetime | None  # When the newest score was made.

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([self.model_version, *self.model_versions.values()]))


@dataclass(frozen=True)
class HotelSentiment:
    provenance: Provenance
    reviews: ScoredReviews
    overall: Summary
    months: list[Summary]


@dataclass(frozen=True)
class Comparison:
    provenance: Provenance
    before: ReviewFilter
    after: ReviewFilter
    pending: int
    change: Change | None  # None if a period has no scored review.
    quotes: dict[str, list[Quote]]  # Complaints, from the period that has more of them.
    problems: list[ProblemChange]
    problem_quotes: dict[str, list[Quote]]  # Likewise, for each problem that moved.

    @property
    def unexplained_aspects(self) -> list[AspectChange]:
        """Return the aspects that moved while none of their problems clearly did."""
        explained = {PROBLEMS[problem.name].aspect for problem in self.problems if problem.moved}
        aspects = self.change.aspects if self.change else []
        return [aspect for aspect in aspects if aspect.moved and aspect.aspect not in explained]


@dataclass(frozen=True)
class Fix:
    mentions: Mentions
    cost: Cost | None  # None where reviews are too few to tell.
    quotes: list[Quote]


@dataclass(frozen=True)
class Fixes:
    outcome: Literal["rating", "positive"]  # What a cost is in: points of 5, or positive share.
    reviews: int  # How many reviews the costs come from.
    ranked: list[Fix]
    rare: list[Fix]

    @property
    def is_by_rating(self) -> bool:
        return self.outcome == "rating"


@dataclass(frozen=True)
class Column:
    """A column holds one hotel's figures, to be shown beside those of others."""

    review_filter: ReviewFilter
    summary: Summary
    aspects: dict[str, Mentions]
    problems: dict[str, Share]  # The commonest comes first.


def provenance_of(reviews: ScoredReviews, active_models: ActiveModels) -> Provenance:
    commonest_first = filter(None, reviews.value_counts("language"))
    versions = {language: active_models.version_for(language).name for language in commonest_first}
    last_score = Score.objects.filter(pk=int(reviews["score"].max(initial=0)))
    newest = last_score.values_list("created_at", flat=True).first()
    main = next(iter(versions.values()), active_models.bundled.name)
    return Provenance(main, versions, active_models.prior, newest)


def hotel_sentiment(review_filter: ReviewFilter, hotel_reviews: ScoredReviews) -> HotelSentiment:
    active_models = active_models_of(review_filter.hotel.organisation)
    reviews = hotel_reviews.within(review_filter)
    return HotelSentiment(
        provenance_of(reviews, active_models), reviews, summarise(reviews), by_month(reviews)
    )


def compare_periods(
    after: ReviewFilter, earlier: Period, hotel_reviews: ScoredReviews
) -> Comparison:
    if after.period.overlaps(earlier):
        raise UserError("The two periods overlap. Choose ones that do not.")
    if (earlier.start or dt.date.min) > (after.period.start or dt.date.min):
        raise UserError("The earlier period comes after the later one. Swap their dates.")
    organisation, before = after.hotel.organisation, after.during(earlier)
    reviews = hotel_reviews.within(after.during(Period()))
    both = reviews.where(reviews.is_during(earlier) | reviews.is_during(after.period))
    early, late = both.during(earlier), both.during(after.period)
    change, quotes = explain_change(sample_of(early), sample_of(late)), {}
    if moved := [aspect for aspect in change.aspects if aspect.moved] if change else []:
        sides = [quotes_by_aspect(organisation, reviews) for reviews in (early, late)]
        quotes = {aspect.aspect: sides[aspect.change.value > 0][aspect.aspect] for aspect in moved}
    problems = problem_changes(both, earlier, after.period)
    problem_quotes: dict[str, list[Quote]] = {}
    for direction, reviews in (("falling", early), ("rising", late)):
        if names := [problem.name for problem in problems if problem.direction == direction]:
            problem_quotes |= quotes_by_problem(organisation, reviews, names)
    provenance = provenance_of(both, active_models_of(organisation))
    pending = both.count("pending")
    return Comparison(provenance, before, after, pending, change, quotes, problems, problem_quotes)


def fixes_for(hotel: Hotel, reviews: ScoredReviews) -> Fixes:
    """Rank aspects by their cost in rating or, if most guests give none, in positive share."""
    outcome = outcome_of(reviews)
    used = outcome.reviews
    costs = {cost.name: cost for cost in complaint_costs(sample_of(used), outcome.values)}
    quotes = quotes_by_aspect(hotel.organisation, used)
    fixes = {
        mentions.name: Fix(mentions, costs.get(mentions.name), quotes[mentions.name])
        for mentions in by_aspect(used)
    }
    return Fixes(
        outcome.unit,
        len(used),
        [fixes[aspect] for aspect in costs],
        [fix for fix in fixes.values() if fix.mentions.complaints.hits and not fix.cost],
    )


def side_by_side(
    review_filter: ReviewFilter, hotel_reviews: ScoredReviews, others: Sequence[Hotel]
) -> list[Column]:
    """Return the figures of the filter's hotel and then of the others, all filtered alike."""

    def column(hotel: Hotel, all_reviews: ScoredReviews) -> Column:
        reviews = all_reviews.within(review_filter)
        aspects = {mentions.name: mentions for mentions in by_aspect(reviews)}
        own_filter = replace(review_filter, hotel=hotel)
        return Column(own_filter, summarise(reviews), aspects, by_problem(reviews))

    active_models = active_models_of(review_filter.hotel.organisation)
    return [
        column(review_filter.hotel, hotel_reviews),
        *(column(hotel, stored_reviews(hotel, active_models)) for hotel in others),
    ]
