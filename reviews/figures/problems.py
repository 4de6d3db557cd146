"""Ranks a hotel's problems by what they cost, and says where they occur and whether they grow."""

import datetime as dt
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from mlcore.sentiment.results import SPECIFIC_ASPECTS
from mlcore.sentiment.taxonomy import PROBLEMS
from mlcore.statistics.contrasts import Contrast, concentration
from mlcore.statistics.costs import MIN_COMPLAINTS, complaint_costs
from mlcore.statistics.intervals import Estimate, Share
from mlcore.statistics.sample import Sample
from reviews.figures.outcomes import Outcome, outcome_of
from reviews.figures.problem_counts import (
    NAMED_PROBLEMS,
    ProblemChange,
    problem_changes,
    problem_sample_of,
)
from reviews.figures.quotes import Quote, quotes_by_problem
from reviews.figures.scored_reviews import ScoredReviews, sample_of
from reviews.results.filters import Period, ReviewFilter

CONCENTRATED_BY = ("room_type", "trip_type")
LEAST_COST = {"rating": 0.005, "positive": 0.0005}  # A smaller cost would be shown as zero.


@dataclass(frozen=True)
class Concentration:
    """Most of a problem's guests share this value, and complain clearly more than the others."""

    split: str
    value: str
    contrast: Contrast


@dataclass(frozen=True)
class Problem:
    name: str
    guests: Share  # The scored reviews that complain of it.
    cost: Estimate | None  # None where reviews are too few to tell.
    is_costly: bool  # It has a cost that does not round to zero or less.
    mostly: list[Concentration]
    trend: ProblemChange | None
    quotes: list[Quote]

    @property
    def has_clear_cost(self) -> bool:
        return self.is_costly and self.cost is not None and self.cost.low > 0

    @property
    def department(self) -> str:
        return PROBLEMS[self.name].department


@dataclass(frozen=True)
class Department:
    name: str
    guests: Share  # A guest with several of its problems counts once.
    problems: list[Problem]


@dataclass(frozen=True)
class Problems:
    outcome: Literal["rating", "positive"]  # What a cost is in: points of 5, or positive share.
    ranked: list[Problem]
    departments: list[Department]  # That of the first problem comes first.
    earlier: Period | None  # A trend sets `recent` against this. None if no review has a date.
    recent: Period | None
    outdated: int  # The reviews that are left out until the current model has read them.

    @property
    def is_by_rating(self) -> bool:
        return self.outcome == "rating"

    @property
    def highest_cost(self) -> float:
        return max((problem.cost.value for problem in self.ranked if problem.cost), default=0)


def problems_of(
    review_filter: ReviewFilter,
    hotel_reviews: ScoredReviews,
    quoted: int | None = None,
    department: str = "",
) -> Problems:
    """Rank the problems in the filter's reviews: those with a clear cost by that cost, and then
    the rest by their number of guests, since a doubtful cost would order them by chance.

    Only the first `quoted` get quotes. With `department`, `ranked` holds only its problems.
    """
    reviews = hotel_reviews.within(review_filter)
    read, outcome = reviews.marked("read"), outcome_of(reviews)
    sample, costs = problem_sample_of(read), _costs(outcome)
    earlier, recent, trends = _trends(review_filter, hotel_reviews)
    values = {split: _stated(read, split) for split in CONCENTRATED_BY}
    problems = [
        Problem(
            name,
            Share(hits, len(read)),
            costs.get(name),
            name in costs and costs[name].value >= LEAST_COST[outcome.unit],
            [
                Concentration(split, read.values[split][found[0]], found[1])
                for split in CONCENTRATED_BY
                if (found := concentration(sample, name, values[split]))
            ],
            trends.get(name),
            [],
        )
        for name, hits in zip(sample.names, sample.complaints.sum(0).tolist(), strict=True)
        if hits
    ]
    problems.sort(key=_priority, reverse=True)
    ranked = [problem for problem in problems if department in ("", problem.department)]
    names = [problem.name for problem in ranked[:quoted]]
    quotes = quotes_by_problem(review_filter.hotel.organisation, read, names)
    ranked = [replace(problem, quotes=quotes.get(problem.name, [])) for problem in ranked]
    outdated = reviews.count("outdated")
    return Problems(outcome.unit, ranked, _departments(sample, problems), earlier, recent, outdated)


def _stated(reviews: ScoredReviews, split: str) -> np.ndarray:
    """Return a split's column, with -1 for a blank."""
    is_stated = np.array([bool(value) for value in reviews.values[split]], bool)
    return np.where(is_stated[reviews[split]], reviews[split], -1)


def _priority(problem: Problem) -> tuple[float, int]:
    return problem.cost.value if problem.cost and problem.has_clear_cost else 0, problem.guests.hits


def _costs(outcome: Outcome) -> dict[str, Estimate]:
    """Price the problems that are common enough. Each aspect's other complaints are allowed for,
    so that a problem is not charged with the harm of what tends to come with it.
    """
    read, values = outcome.reviews.marked("read"), outcome.values[outcome.reviews["read"]]
    sample, aspects = problem_sample_of(read), sample_of(read).complaints
    made, is_common = sample.complaints, sample.complaints.sum(0) >= MIN_COMPLAINTS
    belongs = np.array(
        [[PROBLEMS[name].aspect == aspect for aspect in SPECIFIC_ASPECTS] for name in sample.names]
    )
    others = [
        (aspect & ~made.T[its].any(0)) | made.T[its & ~is_common].any(0)
        for aspect, its in zip(aspects.T, belongs.T, strict=True)
    ]
    names = [name for name, common in zip(sample.names, is_common, strict=True) if common]
    priced = replace(sample, complaints=np.vstack([made.T[is_common], *others]).T, names=names)
    return {cost.name: cost.cost for cost in complaint_costs(priced, values)}


def _trends(
    review_filter: ReviewFilter, hotel_reviews: ScoredReviews
) -> tuple[Period | None, Period | None, dict[str, ProblemChange]]:
    """Set the last three months that have reviews against the nine before them."""
    extent = hotel_reviews.within(review_filter).marked("scored").extent()
    if not extent.last_date:
        return None, None, {}
    end = min(extent.recent.end or dt.date.max, review_filter.period.end or dt.date.max)
    earlier, recent = extent.earlier, Period(extent.recent.start, end)
    reviews = hotel_reviews.within(review_filter.during(Period(earlier.start, end)))
    changes = problem_changes(reviews, earlier, recent)
    return earlier, recent, {change.name: change for change in changes}


def _departments(sample: Sample, problems: list[Problem]) -> list[Department]:
    owners = np.array([PROBLEMS[name].department for name in NAMED_PROBLEMS])
    return [
        Department(
            name,
            Share(int(sample.complaints.T[owners == name].any(0).sum()), len(sample)),
            [problem for problem in problems if problem.department == name],
        )
        for name in dict.fromkeys(problem.department for problem in problems)
    ]
