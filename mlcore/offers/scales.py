"""Turns scores into probabilities and ranges, calibrated on hosts that the scores never saw."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Self

import numpy as np
from scipy import optimize, special, stats

from mlcore.offers.forecast import Range, RatingClass

RATING_CUTS = (4.5, 4.8, 4.9)
SLOPE_PRIOR = 4.0  # How firmly a small market is held to the slope that its targets imply.
COVERAGE = 0.8
OPTIMISM = 0.2  # The curves and the blend have seen the truths, which flatters a small market.
TAILS = np.arange(0.05, 0.3, 0.005)
KNOTS = (0, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 1)
MIN_WINDOW, WINDOW_SHARE = 120, 0.2
TOP_LEVEL = 0.99  # Above it lie oddities, such as a whole hotel that is listed as one room.
TILT = 0.1  # This share of a curve is a straight line, so that a better score always shows.


@dataclass(frozen=True)
class Odds:
    slope: float = 1.0
    intercept: float = 0.0
    # For ratings: where each class but the lowest begins, and what it adds to the log-odds.
    cuts: list[list[float]] = field(default_factory=list)

    @classmethod
    def fit(cls, scores: np.ndarray, labels: np.ndarray) -> Self:
        rate = (labels.sum() + 1) / (len(labels) + 2)
        usual = 1 / np.sqrt(rate * (1 - rate))  # Scores are in standard deviations.

        def loss(slope: float) -> float:
            log_odds = slope * scores + _shift_to(rate, slope * scores)
            misfit = np.logaddexp(0, log_odds) - labels * log_odds
            return float(misfit.sum() + SLOPE_PRIOR * (slope - usual) ** 2 / 2)

        slope = float(optimize.minimize_scalar(loss, bounds=(0, 3 * usual)).x)
        return cls(slope, _shift_to(rate, slope * scores))

    def with_classes(self, scores: np.ndarray, ratings: np.ndarray, high_rating: float) -> Self:
        """Add the classes of an ordered logit, one of which begins at `high_rating`."""
        log_odds, starts = self.slope * scores + self.intercept, sorted({*RATING_CUTS, high_rating})
        rates = [((ratings >= start).sum() + 1) / (len(ratings) + 2) for start in starts]
        cuts = [
            [start, round(_shift_to(rate, log_odds), 6)]
            for start, rate in zip(starts, rates, strict=True)
        ]
        return type(self)(self.slope, self.intercept, cuts)

    def typical(self, scores: np.ndarray) -> np.ndarray:
        return np.asarray(special.expit(self.slope * scores + self.intercept))

    def classes(self, score: float) -> list[RatingClass] | None:
        if not self.cuts:
            return None
        starts, shifts = np.transpose(self.cuts)
        at_least = special.expit(self.slope * score + self.intercept + shifts).round(6)
        shares = (-np.diff([1, *at_least, 0])).round(6) + 0.0
        bounds = pairwise([1.0, *starts.tolist(), 5.0])
        return [
            RatingClass(*bound, share) for bound, share in zip(bounds, shares.tolist(), strict=True)
        ]


@dataclass(frozen=True)
class Ranges:
    """Holds three curves over the score. They are the quantiles of listings that scored alike."""

    knots: list[float]
    curves: list[list[float]]  # Low, typical and high, in the score's own units.
    counts: list[list[float]]  # For a count: scores, and the counts that they stand for.
    log_mean: float  # For a price: the mean of its logarithm, which a score adds to.

    @classmethod
    def of_prices(cls, scores: np.ndarray, prices: np.ndarray) -> Self:
        logs = np.log(prices)
        return cls._conformal(scores, logs - logs.mean(), prices, [], float(logs.mean()))

    @classmethod
    def of_counts(cls, scores: np.ndarray, counts: np.ndarray) -> Self:
        # Each count is spread over all that rounds to it, so that medians of zero still differ.
        spread = np.abs(counts + np.random.default_rng(0).uniform(-0.5, 0.5, len(counts)))
        levels = np.linspace(0, 1, 201)
        quantiles = np.quantile(spread, levels.clip(max=TOP_LEVEL))
        table = [stats.zscore(levels).tolist(), quantiles.round(4).tolist()]
        return cls._conformal(scores, stats.zscore(stats.rankdata(spread)), counts, table, 0)

    @classmethod
    def _conformal(
        cls,
        scores: np.ndarray,
        targets: np.ndarray,
        truths: np.ndarray,
        counts: list[list[float]],
        log_mean: float,
    ) -> Self:
        """Return the narrowest ranges that held enough of the truths."""
        inner = np.unique(np.quantile(scores, KNOTS))
        knots = np.array([inner[0] - 1, *inner, inner[-1] + 1])
        window, errors = max(MIN_WINDOW, int(WINDOW_SHARE * len(scores))), targets - scores
        windows = np.array([errors[np.argsort(abs(scores - knot))[:window]] for knot in knots])
        needed = COVERAGE * (len(scores) + 1) + OPTIMISM * np.sqrt(len(scores))
        for tail in TAILS[::-1]:
            curves = [
                _rising(knots, offsets)
                for offsets in np.quantile(windows, [tail, 0.5, 1 - tail], 1)
            ]
            ranges = cls(knots.tolist(), curves, counts, log_mean)
            low, _, high = ranges._bounds(scores)
            if ((low <= truths) & (truths <= high)).sum() >= needed:
                break
        return ranges

    def typical(self, scores: np.ndarray) -> np.ndarray:
        return self._read(scores, self.curves[1])

    def ranges(self, scores: np.ndarray) -> list[Range]:
        return [Range(*bounds) for bounds in self._bounds(scores).T.tolist()]

    def _bounds(self, scores: np.ndarray) -> np.ndarray:
        low, typical, high = (self._read(scores, curve) for curve in self.curves)
        if not self.counts:
            return np.array([low, typical, high]).round(2)
        whole = (
            np.minimum(low.round(), np.floor(typical)),
            np.maximum(high.round(), np.ceil(typical)),
        )
        return np.array([whole[0], typical.round(3), whole[1]])

    def _read(self, scores: np.ndarray, curve: Sequence[float]) -> np.ndarray:
        along = np.interp(scores, self.knots, curve)
        return np.asarray(
            np.interp(along, self.counts[0], self.counts[1])
            if self.counts
            else np.exp(along + self.log_mean)
        )


def _rising(knots: np.ndarray, offsets: np.ndarray) -> list[float]:
    fitted = optimize.isotonic_regression(knots + offsets).x
    curve: list[float] = ((1 - TILT) * fitted + TILT * (knots + offsets.mean())).tolist()
    return curve


def _shift_to(rate: float, log_odds: np.ndarray) -> float:
    """Return what must be added to the log-odds for the mean probability to equal `rate`."""
    reach = abs(log_odds).max() + 20
    return float(
        optimize.brentq(lambda shift: special.expit(log_odds + shift).mean() - rate, -reach, reach)
    )
