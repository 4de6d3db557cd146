"""Compares hotels with their past and their competitors, and takes no noise for a difference."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from mlcore.statistics.exact import holm
from mlcore.statistics.intervals import exact
from mlcore.statistics.means import mean_differences
from reviews.figures.headlines import known
from reviews.figures.totals.counting import OUTCOMES, cell_keys, places_of, summed, sums_by

# A report has three families of claims: the group's change, its hotels' changes, and their
# standing against competitors. This is each one's chance of holding a false claim.
ALPHA = 0.05 / 3

Verdict = Literal["better", "worse", "unclear", "too_few"]


class Comparison(NamedTuple):
    outcome: str  # The rating or, where ratings are too few, the positive share.
    value: float | None
    other: float | None
    verdict: Verdict


@dataclass(frozen=True)
class Comparisons:
    """Holds a family of comparisons, with an array for each field of `Comparison`."""

    outcomes: np.ndarray
    values: np.ndarray
    others: np.ndarray
    verdicts: np.ndarray

    def at(self, places: np.ndarray) -> list[Comparison]:
        columns = (column[places].tolist() for column in vars(self).values())
        return [
            Comparison(outcome, known(value), known(other), verdict)
            for outcome, value, other, verdict in zip(*columns, strict=True)
        ]


def against_past(now: np.ndarray, before: np.ndarray, hotels: int) -> Comparisons:
    """Compare each hotel's CELLs with its earlier ones."""
    others = sums_by(places_of(before), hotels, before["moments"])
    return compare(places_of(now), _moments_at(before, now["cell"]), now["moments"], others)


def overall_against_past(now: np.ndarray, before: np.ndarray) -> Comparison:
    """Compare all hotels at once, but each one's guests only with its own."""
    others, base = before["moments"].sum(0, keepdims=True), _moments_at(before, now["cell"])
    return compare(np.zeros(len(now), int), base, now["moments"], others).at(np.arange(1))[0]


def against_competitors(
    cells: np.ndarray, choices: Sequence[Collection[int]], chosen: np.ndarray
) -> Comparisons:
    """Compare each hotel with competitors. `choices` are lists of the competitors' places, and
    `chosen` says which of the lists each hotel has.
    """
    competitors = np.array([place for choice in choices for place in choice], int)
    places = places_of(cells)
    starts, ends = np.searchsorted(places, [competitors, competitors + 1])
    sizes = ends - starts
    theirs = cells.take(np.arange(sizes.sum()) + np.repeat(ends - sizes.cumsum(), sizes))
    choice_of = np.repeat(np.arange(len(choices)), [len(choice) for choice in choices])
    theirs["cell"] = cell_keys(np.repeat(choice_of, sizes), theirs["cell"])
    together = summed(theirs)
    base = _moments_at(together, cell_keys(chosen[places], cells["cell"]))
    others = sums_by(places_of(together), len(choices), together["moments"])[chosen]
    return compare(places, base, cells["moments"], others)


def compare(
    tests: np.ndarray, base: np.ndarray, focus: np.ndarray, others: np.ndarray
) -> Comparisons:
    """Set the moments of each group in `focus` against those in `base`, allowing for how many of
    the comparisons could differ by chance.

    `tests` says which comparison each group belongs to. `others` has each comparison's whole base,
    with the groups that its focus lacks.
    """
    count = len(others)
    by_outcome = [
        mean_differences(tests, count, base[:, at], focus[:, at]) for at in range(len(OUTCOMES))
    ]
    are_higher, all_p_values = (np.column_stack(side) for side in zip(*by_outcome, strict=True))
    means, other_means = _means(sums_by(tests, count, focus)), _means(others)
    outcome = (2 * ~np.isnan(all_p_values) + ~np.isnan(other_means)).argmax(1)
    is_higher, p_values, value, other = (
        table[np.arange(count), outcome] for table in (are_higher, all_p_values, means, other_means)
    )
    tested, is_clear = np.flatnonzero(~np.isnan(p_values)), np.zeros(count, bool)
    by_test = dict(zip(tested.tolist(), p_values[tested].tolist(), strict=True))
    is_clear[list(holm(by_test, ALPHA))] = True
    # Nothing is claimed if a different mix of guests hides the gap, or turns the figures around.
    is_clear &= (abs(value - other) >= 0.005) & ((value > other) == is_higher)
    verdicts = np.select(
        [is_clear & is_higher, is_clear, np.isnan(p_values)],
        ["better", "worse", "too_few"],
        "unclear",
    )
    return Comparisons(np.array(OUTCOMES)[outcome], value, other, verdicts)


def _moments_at(cells: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Return the moments of the cells that have these keys, with zeros where there is none."""
    if not len(cells):
        return np.zeros((len(keys), *cells["moments"].shape[1:]))
    found = cells.take(np.searchsorted(cells["cell"], keys), mode="clip")
    return np.asarray(found["moments"] * (found["cell"] == keys)[:, None, None])


def _means(moments: np.ndarray) -> np.ndarray:
    sizes = moments[..., 0]
    return np.asarray(exact(moments[..., 1]) / np.where(sizes, sizes, np.nan))
