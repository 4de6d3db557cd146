"""Computes 95% confidence intervals of shares, of their sums, and of mean ratings."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

Z = 1.959964
Numbers = TypeVar("Numbers", float, np.ndarray)


def wilson(hits: Numbers, count: Numbers) -> tuple[Numbers, Numbers]:
    """Return the Wilson interval of a share, which is sound at small counts and near 0 or 1."""
    centre = (hits + Z**2 / 2) / (count + Z**2)
    margin = Z * (hits * (count - hits) / count + Z**2 / 4) ** 0.5 / (count + Z**2)
    return _six_places(centre - margin), _six_places(centre + margin)


def _six_places(value: Numbers) -> Numbers:
    """Round a number or an array. `round` takes no array, and `np.round` is slow on a number."""
    rounded: Numbers = (value * 1e6 + 0.5) // 1 / 1e6
    return rounded


def exact(sums: Any) -> Any:
    """Clear sums of ratings of the tiny errors that depend on the order of adding."""
    return np.round(sums, 8)


@dataclass(frozen=True)
class Share:
    hits: int
    count: int

    @property
    def value(self) -> float | None:
        return self.hits / self.count if self.count else None

    @property
    def interval(self) -> tuple[float, float] | None:
        return wilson(self.hits, self.count) if self.count else None


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        """Say whether the interval excludes zero."""
        return self.low > 0 or self.high < 0


def weighted_sum(terms: Iterable[tuple[float, Share]]) -> Estimate:
    """Sum independent shares from their Wilson limits: for two, this is Newcombe's method."""
    total = below = above = 0.0
    for weight, share in terms:
        if share.count:
            term = weight * share.hits / share.count
            low, high = sorted(weight * limit for limit in wilson(share.hits, share.count))
            total += term
            below += (term - low) ** 2
            above += (high - term) ** 2
    return Estimate(total, total - math.sqrt(below), total + math.sqrt(above))


def bounded_mean(values: Sequence[float] | np.ndarray, top: float) -> Estimate:
    total, squares = exact([np.sum(values), np.square(values).sum()])
    return Estimate(*map(float, bounded_means(np.float64(len(values)), total, squares, top)))


def bounded_means(count: Any, total: Any, squares: Any, top: float) -> tuple[Any, Any, Any]:
    """Estimate means of values from 0 to `top`, by Wilson's interval fitted to their spread.

    Return the means and the two ends of their intervals, which are NaN where there is no value.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = total / count
        spread, widest = np.maximum(squares - total * mean, 0), mean * (top - mean)
        # As if one more value had been as spread as can be, since a few that agree prove little.
        dispersion = (np.where(widest > 0, spread / widest, count) + 1) / (count + 1)
        effective = count / dispersion
        low, high = wilson(effective * mean / top, effective)
    return mean, low * top, high * top
