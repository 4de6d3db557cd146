"""Computes 95% confidence intervals of shares, of their sums, and of mean ratings."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

Z = 1.959964


def wilson(hits: float, count: float) -> tuple[float, float]:
    """Return the Wilson interval of a share, which is sound at small counts and near 0 or 1."""
    centre = (hits + Z**2 / 2) / (count + Z**2)
    margin = Z * math.sqrt(max(hits * (count - hits), 0) / count + Z**2 / 4) / (count + Z**2)
    return abs(round(centre - margin, 6)), round(centre + margin, 6)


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


def bounded_mean(values: Sequence[float], top: float) -> Estimate:
    """Estimate the mean of values from 0 to `top`, by Wilson's interval fitted to their spread."""
    count, mean = len(values), math.fsum(values) / len(values)
    spread = math.fsum((value - mean) ** 2 for value in values)
    widest = mean * (top - mean)
    # As if one more value had been as spread as can be, since a few that agree prove little.
    dispersion = ((spread / widest if widest > 0 else count) + 1) / (count + 1)
    effective = count / dispersion
    low, high = wilson(effective * mean / top, effective)
    return Estimate(mean, low * top, high * top)
