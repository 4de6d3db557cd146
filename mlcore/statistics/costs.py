"""Estimates how much each kind of complaint takes from a hotel's mean rating or positive share."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from mlcore.statistics.intervals import Estimate
from mlcore.statistics.sample import Sample

MIN_REVIEWS = 30
MIN_COMPLAINTS = 5  # And as many reviews without it.
COLUMNS_AT_ONCE = 32  # So many bits fit in a number beside a review's kind so far.


@dataclass(frozen=True)
class Cost:
    name: str  # An aspect or a problem.
    complaints: int
    cost: Estimate  # What they take from the mean outcome.


def complaint_costs(sample: Sample, outcome: np.ndarray) -> list[Cost]:
    """Regress `outcome` on the complaints within each group. The dearest comes first.

    Columns beyond the sample's names are allowed for, but get no cost.
    """
    count = len(sample)
    if count < MIN_REVIEWS:
        return []
    codes = sample.group_codes
    sizes = np.bincount(codes)
    # Reviews of one group with the same complaints have the same fit, so each kind is fitted once.
    kinds, examples = _kinds(sample)
    weights, groups, made = np.bincount(kinds), codes[examples], sample.complaints[examples]
    hits = np.column_stack([np.bincount(groups, weights * column) for column in made.T])
    complaints = made - (hits / sizes[:, None])[groups]
    centred = outcome - (np.bincount(codes, outcome) / sizes)[codes]
    sums = np.bincount(kinds, centred)
    spreads = np.bincount(kinds, (centred - (sums / weights)[kinds]) ** 2)
    products = (complaints.T * weights) @ complaints
    solver = np.linalg.pinv(products, rtol=1e-10, hermitian=True) @ complaints.T
    penalties = -solver @ sums
    leverage = (complaints * solver.T).sum(1) + 1 / sizes[groups]
    # This turns a review's error into its error had it been left out of the fit.
    stretch = 1 / np.maximum(1 - leverage, 1e-6)
    errors = (sums / weights + complaints @ penalties) * stretch
    costs = []
    for at, name in enumerate(sample.names):
        guests = int(hits[:, at].sum())
        rarer = min(guests, count - guests)
        if rarer >= MIN_COMPLAINTS and complaints[:, at].any():
            rate, penalty = guests / count, float(penalties[at])
            influence = penalty * (made[:, at] - rate) / count - rate * solver[at] * errors
            variance = weights @ influence**2 + spreads @ (rate * solver[at] * stretch) ** 2
            margin = float(stdtrit(rarer - 1, 0.975) * variance**0.5)
            cost = Estimate(rate * penalty, rate * penalty - margin, rate * penalty + margin)
            costs.append(Cost(name, guests, cost))
    return sorted(costs, key=lambda found: -found.cost.value)


def _kinds(sample: Sample) -> tuple[np.ndarray, np.ndarray]:
    """Number the reviews by group and complaints. Also return one review of each kind."""
    kinds = sample.group_codes
    for start in range(0, sample.complaints.shape[1], COLUMNS_AT_ONCE):
        for column in sample.complaints.T[start : start + COLUMNS_AT_ONCE]:
            kinds = 2 * kinds + column
        _, kinds = np.unique(kinds, return_inverse=True)
    examples = np.zeros(kinds.max() + 1, int)
    examples[kinds] = np.arange(len(kinds))
    return kinds, examples
