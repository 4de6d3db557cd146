"""Counts the guests who complain of each named problem, in one period or in two."""

from dataclasses import dataclass
from typing import Literal

from mlcore.sentiment.taxonomy import OTHER_PROBLEM, PROBLEMS
from mlcore.statistics.contrasts import shifts
from mlcore.statistics.intervals import Share
from mlcore.statistics.sample import Sample
from reviews.figures.scored_reviews import ScoredReviews
from reviews.results.filters import Period
from reviews.results.tags import problem_tag

# "Other" names nothing that a department could fix.
NAMED_PROBLEMS = tuple(name for name in PROBLEMS if name != OTHER_PROBLEM)
PROBLEM_TAGS = [problem_tag(name) for name in NAMED_PROBLEMS]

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


def by_problem(reviews: ScoredReviews) -> dict[str, Share]:
    """Return the share of scored reviews that complain of each problem, the commonest first."""
    read = reviews.marked("read")
    counts = read.tag_counts()
    shares = {name: Share(counts.get(problem_tag(name), 0), len(read)) for name in NAMED_PROBLEMS}
    return dict(sorted(shares.items(), key=lambda item: -item[1].hits))


def problem_sample_of(reviews: ScoredReviews) -> Sample:
    """Return the reviews whose problems are known, as arrays with a column for each problem."""
    return reviews.marked("read").sample(NAMED_PROBLEMS, PROBLEM_TAGS)


def problem_changes(reviews: ScoredReviews, earlier: Period, later: Period) -> list[ProblemChange]:
    """Compare the problems of two periods. Those that moved come first, the largest on top."""
    read = reviews.where(reviews["read"] & (reviews.is_during(earlier) | reviews.is_during(later)))
    before, after = read.is_during(earlier), read.is_during(later)
    if not (before.any() and after.any()):
        return []
    changes = [
        ProblemChange(contrast.name, contrast.base, contrast.focus, DIRECTIONS[sign])
        for contrast, sign in shifts(problem_sample_of(read), before, after)
        if contrast.base.hits or contrast.focus.hits
    ]
    return sorted(changes, key=lambda change: (not change.moved, -abs(change.difference)))
