"""Counts the guests who complain of each named problem, in one period or in two."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlcore.sentiment.taxonomy import OTHER_PROBLEM, PROBLEMS
from mlcore.statistics.contrasts import shifts
from mlcore.statistics.intervals import Share
from mlcore.statistics.sample import Sample
from reviews.figures.scored_reviews import ScoredReview, scored
from reviews.results.filters import Period
from reviews.results.tags import problem_tag

# "Other" names nothing that a department could fix.
NAMED_PROBLEMS = tuple(name for name in PROBLEMS if name != OTHER_PROBLEM)
COLUMNS = {problem_tag(name): column for column, name in enumerate(NAMED_PROBLEMS)}

Direction = Literal["rising", "falling", "unclear"]
DIRECTIONS: dict[int, Direction] = {1: "rising", -1: "falling", 0: "unclear"}


@dataclass(frozen=True)
class ProblemChange:
    name: str
    before: Share  # The share of reviews that complain of it.
    after: Share
    direction: Direction  # It is judged within each source and language.

    @property
    def moved(self) -> bool:
        return self.direction != "unclear"

    @property
    def difference(self) -> float:
        return (self.after.value or 0) - (self.before.value or 0)


def read_for_problems(reviews: Sequence[ScoredReview]) -> list[ScoredReview]:
    """Return the reviews whose problems are known. An outdated score may hold none, so counting it
    would lower a rate, and make a problem seem to rise as such scores are replaced.
    """
    return [review for review in scored(reviews) if not review.is_outdated]


def by_problem(reviews: Sequence[ScoredReview]) -> dict[str, Share]:
    """Return the share of scored reviews that complain of each problem, the commonest first."""
    read = read_for_problems(reviews)
    counts = Counter("".join(review.tags for review in read).split("|"))
    shares = {name: Share(counts[problem_tag(name)], len(read)) for name in NAMED_PROBLEMS}
    return dict(sorted(shares.items(), key=lambda item: -item[1].hits))


def problem_sample_of(reviews: Sequence[ScoredReview]) -> Sample:
    """Return the reviews whose problems are known, as arrays with a column for each problem."""
    reviews = read_for_problems(reviews)
    complaints = np.zeros((len(reviews), len(COLUMNS)), dtype=bool)
    for row, review in enumerate(reviews):
        for tag in COLUMNS.keys() & review.tags.split("|"):
            complaints[row, COLUMNS[tag]] = True
    return Sample(
        [(review.source, review.language) for review in reviews],
        np.array([review.positive for review in reviews], dtype=bool),
        complaints,
        NAMED_PROBLEMS,
    )


def problem_changes(
    reviews: Sequence[ScoredReview], earlier: Period, later: Period
) -> list[ProblemChange]:
    """Compare the problems of two periods. Those that moved come first, the largest on top."""
    read = read_for_problems(reviews)
    before, after = (
        np.array([period.holds(review.date) for review in read], dtype=bool)
        for period in (earlier, later)
    )
    if not (before.any() and after.any()):
        return []
    changes = [
        ProblemChange(contrast.name, contrast.base, contrast.focus, DIRECTIONS[sign])
        for contrast, sign in shifts(problem_sample_of(read), before, after)
        if contrast.base.hits or contrast.focus.hits
    ]
    return sorted(changes, key=lambda change: (not change.moved, -abs(change.difference)))
