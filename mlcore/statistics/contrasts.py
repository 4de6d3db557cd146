"""Tells where and when a problem is commoner than the hotel's own base rate.

Guests are only compared with those of the same source and language, since some of these groups
complain more, or write at greater length.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlcore.statistics.exact import holm, p_value
from mlcore.statistics.intervals import Share
from mlcore.statistics.sample import Sample

MIN_GUESTS = 4  # Fewer complaints than this bear out no claim.
MIN_RATIO = 1.5  # A smaller difference is not worth naming, however sure it is.
# Exact tests of small counts are cautious, so false claims are far rarer than these limits.
# benchmarks/simulations.py measures how rare.
SHIFT_ALPHA = 0.1  # For all problems together.
CONCENTRATION_ALPHA = 0.002  # For each problem.
SURGE_ALPHA = 0.001  # For each problem, window and check.
SURGE_REVIEWS = 300  # Each review is a new try, so the limit shrinks for a base larger than this.
SURGE_RATIO = 2
SURGE_DAYS = (30, 90)  # The short window finds a leap soon, and the long one a smaller step.
BASE_DAYS = 365


@dataclass(frozen=True)
class Contrast:
    """A contrast sets a problem's rate among some reviews against its rate among others."""

    name: str
    base: Share
    focus: Share
    groups: list[tuple[Share, Share]]  # The same two shares, in each group that has both.

    @property
    def p_value(self) -> float:
        return p_value(self.groups)

    @property
    def ratio(self) -> float:
        """Return Mantel and Haenszel's ratio of the focus's rate to the base rate."""
        above = below = 0.0
        for base, focus in self.groups:
            above += focus.hits * base.count / (base.count + focus.count)
            below += base.hits * focus.count / (base.count + focus.count)
        return above / below if below else np.inf if above else 1.0


def contrasts(
    sample: Sample, base: np.ndarray, focus: np.ndarray, names: Sequence[str] | None = None
) -> list[Contrast]:
    """Contrast the reviews of two masks, for each complaint or for those in `names`."""
    names = sample.names if names is None else names
    columns = [sample.names.index(name) for name in names]
    codes, size = sample.group_codes, sample.group_codes.max(initial=0) + 1
    counts = np.array([np.bincount(codes[side], minlength=size) for side in (base, focus)])
    shared, found = np.flatnonzero(counts.all(0)), []
    for name, column in zip(names, columns, strict=True):
        made = sample.complaints[:, column]
        hits = np.array([np.bincount(codes[side & made], minlength=size) for side in (base, focus)])
        table = np.stack([hits, counts]).T
        pooled_base, pooled_focus = table.sum(0).tolist()
        groups = [(Share(*first), Share(*second)) for first, second in table[shared].tolist()]
        found.append(Contrast(name, Share(*pooled_base), Share(*pooled_focus), groups))
    return found


def shifts(sample: Sample, before: np.ndarray, after: np.ndarray) -> list[tuple[Contrast, int]]:
    """Return each problem's contrast, with 1 if it clearly rose, -1 if it clearly fell, or 0."""
    found = contrasts(sample, before, after)
    tested = [row for row in found if row.base.hits + row.focus.hits >= MIN_GUESTS]
    clear = holm({row.name: row.p_value for row in tested}, SHIFT_ALPHA)
    return [
        (row, (row.name in clear) * ((row.ratio >= MIN_RATIO) - (row.ratio <= 1 / MIN_RATIO)))
        for row in found
    ]


def concentration(sample: Sample, name: str, values: np.ndarray) -> tuple[int, Contrast] | None:
    """Return the value, such as a room type, that has most of a problem's complaints and clearly
    more than its share of them. Values are numbers, and a review with a negative one is left out.
    """
    stated = values >= 0
    counts = np.bincount(values[stated & sample.complaints[:, sample.names.index(name)]], None, 1)
    value = int(counts.argmax())
    if counts[value] >= MIN_GUESTS and counts[value] > counts.sum() / 2:
        [contrast] = contrasts(sample, stated & (values != value), values == value, [name])
        if contrast.ratio >= MIN_RATIO and contrast.p_value <= CONCENTRATION_ALPHA:
            return value, contrast
    return None


def surge(
    sample: Sample, name: str, ages: np.ndarray, told: tuple[int, int] | None = None
) -> tuple[int, int, Contrast] | None:
    """Find a sudden growth that still lasts, given each review's age in days.

    Return the ages at which its base and its window start, and its contrast. `told` holds the ages
    at which the last surge's window started and ended: only growth beyond that one counts.
    """
    made = sample.complaints[:, sample.names.index(name)]
    for days in SURGE_DAYS:
        base_start, start = days + BASE_DAYS - 1, days - 1
        if told:
            base_start, start = min(base_start, told[0]), min(start, told[1] - 1)
        window, base = ages <= start, (ages > start) & (ages <= base_start)
        if (made & window).sum() < MIN_GUESTS:
            continue
        [contrast] = contrasts(sample, base, window, [name])
        alpha = SURGE_ALPHA * SURGE_REVIEWS / max(contrast.base.count, SURGE_REVIEWS)
        if contrast.ratio >= SURGE_RATIO and contrast.p_value <= alpha:
            [lately] = contrasts(sample, base, window & (ages < SURGE_DAYS[0]), [name])
            if lately.ratio >= SURGE_RATIO:
                return base_start, start, contrast
    return None
