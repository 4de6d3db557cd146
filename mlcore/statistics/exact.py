"""An exact test of whether a share differs between two periods."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

import numpy as np

from mlcore.statistics.intervals import Share

NEGLIGIBLE = 1e-18
Name = TypeVar("Name")


def p_value(groups: Iterable[tuple[Share, Share]]) -> float:
    """Return the two-sided p-value, given each group's totals. One group gives Fisher's test."""
    chances, observed = np.ones(1), 0
    for before, after in groups:
        least, group_chances = _hypergeometric(before, after)
        chances = np.convolve(chances, group_chances)
        observed += after.hits - least
    at_most, at_least = chances[: max(observed + 1, 0)].sum(), chances[max(observed, 0) :].sum()
    return min(1.0, 2 * float(min(at_most, at_least)))


def holm(p_values: Mapping[Name, float], alpha: float) -> set[Name]:
    """Return the names that pass Holm's test: the chance of any false one is at most `alpha`."""
    passed: set[Name] = set()
    for name in sorted(p_values, key=p_values.__getitem__):
        if p_values[name] > alpha / (len(p_values) - len(passed)):
            break
        passed.add(name)
    return passed


def _hypergeometric(before: Share, after: Share) -> tuple[int, np.ndarray]:
    """Return the fewest hits that `after` could hold, and the chances from there up."""
    hits = before.hits + after.hits
    least, most = max(0, hits - before.count), min(hits, after.count)
    k = np.arange(least, most, dtype=float)
    ratios = (hits - k) * (after.count - k) / ((k + 1) * (before.count - hits + k + 1))
    logs = np.concatenate([[0], np.cumsum(np.log(ratios))])
    chances = np.exp(logs - logs.max())
    first, last = np.flatnonzero(chances > NEGLIGIBLE)[[0, -1]]
    return least + int(first), chances[first : last + 1] / chances.sum()
