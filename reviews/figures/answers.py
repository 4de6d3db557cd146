"""Answers the questions about one hotel, for pages and the API alike."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from django.db.models import Q

from hotelplatform.hotels.models import Hotel
from mlcore.errors import UserError
from mlcore.statistics.change import Change, explain_change
from mlcore.statistics.costs import MIN_REVIEWS, Cost, complaint_costs
from reviews.figures.quotes import Quote, quotes_by_aspect
from reviews.figures.scored_reviews import (
    ScoredReview,
    read_scored_reviews,
    sample_of,
    scored,
    scored_reviews_in,
)
from reviews.figures.summaries import Mentions, Summary, by_aspect, by_month, summarise
from reviews.results.active_models import ActiveModels, active_models_of
from reviews.results.filters import Period, ReviewFilter


@dataclass(frozen=True)
class Provenance:
    model_version: str  # That of the commonest language.
    model_versions: dict[str, str]
    prior: float
    scored_at: dt.datetime | None  # Of the newest score.

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([self.model_version, *self.model_versions.values()]))


@dataclass(frozen=True)
class HotelSentiment:
    provenance: Provenance
    facts: list[ScoredReview]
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


@dataclass(frozen=True)
class Fix:
    mentions: Mentions
    cost: Cost | None  # None where reviews are too few to tell.
    quotes: list[Quote]


@dataclass(frozen=True)
class Fixes:
    outcome: Literal["rating", "positive"]  # What a cost is in: points of 5, or positive share.
    reviews: int  # That the costs come from.
    ranked: list[Fix]
    rare: list[Fix]

    @property
    def is_by_rating(self) -> bool:
        return self.outcome == "rating"


def provenance_of(facts: Sequence[ScoredReview], active_models: ActiveModels) -> Provenance:
    languages = Counter(fact.language for fact in facts if fact.language)
    commonest_first = sorted(languages, key=lambda language: (-languages[language], language))
    versions = {language: active_models.version_for(language).name for language in commonest_first}
    newest = max((fact.scored_at for fact in facts if fact.scored_at), default=None)
    main = next(iter(versions.values()), active_models.bundled.name)
    return Provenance(main, versions, active_models.prior, newest)


def hotel_sentiment(review_filter: ReviewFilter) -> HotelSentiment:
    active_models = active_models_of(review_filter.hotel.organisation)
    facts = scored_reviews_in(review_filter, active_models)
    return HotelSentiment(
        provenance_of(facts, active_models), facts, summarise(facts), by_month(facts)
    )


def compare_periods(after: ReviewFilter, earlier: Period) -> Comparison:
    if after.period.overlaps(earlier):
        raise UserError("The two periods overlap. Choose ones that do not.")
    if (earlier.start or dt.date.min) > (after.period.start or dt.date.min):
        raise UserError("The earlier period comes after the later one. Swap their dates.")
    organisation, before = after.hotel.organisation, after.during(earlier)
    active_models = active_models_of(organisation)
    both = list(
        read_scored_reviews(organisation, active_models, before.condition | after.condition)
    )
    early, late = (
        [one for one in both if side.holds(one.date)] for side in (earlier, after.period)
    )
    change, quotes = explain_change(sample_of(early), sample_of(late)), {}
    if moved := [one for one in change.aspects if one.moved] if change else []:
        sides = [quotes_by_aspect(organisation, facts) for facts in (early, late)]
        quotes = {one.aspect: sides[one.change.value > 0][one.aspect] for one in moved}
    provenance, pending = (
        provenance_of(early + late, active_models),
        summarise(early + late).pending,
    )
    return Comparison(provenance, before, after, pending, change, quotes)


def fixes_for(hotel: Hotel, facts: Sequence[ScoredReview]) -> Fixes:
    """By rating points. Where most guests give no rating, as on Airbnb, by positive share."""
    read = scored(facts)
    rated = [fact for fact in read if fact.stars is not None]
    by_rating = len(rated) >= max(MIN_REVIEWS, len(read) / 2)
    used = rated if by_rating else read
    outcome = np.array([fact.stars if by_rating else fact.positive for fact in used], dtype=float)
    if by_rating:  # The mean rating also counts ratings with no text, which no fix would raise.
        outcome *= len(rated) / sum(fact.stars is not None for fact in facts)
    costs = {cost.aspect: cost for cost in complaint_costs(sample_of(used), outcome)}
    quotes = quotes_by_aspect(hotel.organisation, used)
    fixes = {one.name: Fix(one, costs.get(one.name), quotes[one.name]) for one in by_aspect(used)}
    return Fixes(
        "rating" if by_rating else "positive",
        len(used),
        [fixes[aspect] for aspect in costs],
        [fix for fix in fixes.values() if fix.mentions.complaints.hits and not fix.cost],
    )


def side_by_side(
    review_filter: ReviewFilter, others: Sequence[Hotel]
) -> list[tuple[ReviewFilter, Summary, dict[str, Mentions]]]:
    """The scope's hotel and then the others, all in its period and with its filters."""
    hotels, organisation = [review_filter.hotel, *others], review_filter.hotel.organisation
    condition = review_filter.condition_at_any_hotel & Q(hotel__in=hotels)
    facts = defaultdict(list)
    for fact in read_scored_reviews(organisation, active_models_of(organisation), condition):
        facts[fact.hotel].append(fact)
    return [
        (
            replace(review_filter, hotel=hotel),
            summarise(facts[hotel.pk]),
            {one.name: one for one in by_aspect(facts[hotel.pk])},
        )
        for hotel in hotels
    ]
