"""Estimates how much each kind of complaint takes from a hotel's mean rating or positive share."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from mlcore.statistics.intervals import Estimate
from mlcore.statistics.sample import Sample

MIN_REVIEWS = 30
MIN_COMPLAINTS = 5  # And as many reviews without it.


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
    sizes = np.bincount(codes)[codes]

    def centred(values: np.ndarray) -> np.ndarray:
        result: np.ndarray = values - np.bincount(codes, values)[codes] / sizes
        return result

    complaints = np.column_stack([centred(column) for column in sample.complaints.T])
    solver = np.linalg.pinv(complaints.T @ complaints, rtol=1e-10, hermitian=True) @ complaints.T
    penalties = -solver @ centred(outcome)
    leverage = (complaints * solver.T).sum(1) + 1 / sizes
    # Each review's error had it been left out of the fit.
    errors = (centred(outcome) + complaints @ penalties) / np.maximum(1 - leverage, 1e-6)
    costs = []
    for at, name in enumerate(sample.names):
        made = sample.complaints[:, at]
        rarer = min(int(made.sum()), int((~made).sum()))
        if rarer >= MIN_COMPLAINTS and complaints[:, at].any():
            rate, penalty = float(made.mean()), float(penalties[at])
            influence = penalty * (made - rate) / count - rate * solver[at] * errors
            margin = float(stdtrit(rarer - 1, 0.975) * np.linalg.norm(influence))
            cost = Estimate(rate * penalty, rate * penalty - margin, rate * penalty + margin)
            costs.append(Cost(name, int(made.sum()), cost))
    return sorted(costs, key=lambda found: -found.cost.value)
