"""Joins the log-odds of one or more models into calibrated log-odds, at even prior odds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

SPREAD = 0.5  # How far from its expected value a weight is thought to lie, before any evidence.


@dataclass(frozen=True)
class Blend:
    weights: list[float]
    bias: float

    @classmethod
    def fit(
        cls, rows: Sequence[Sequence[float]], positive: Sequence[bool], expected: Sequence[float]
    ) -> Self:
        """Fit a logistic regression, drawn toward the `expected` weights if one class is small.

        The rows must be of reviews that none of the models trained on.
        """
        from scipy.optimize import minimize  # Slow to import, and scoring needs none of it.

        truth, start = np.array(positive), np.array([*expected, 0.0])
        signed = np.c_[rows, np.ones(len(truth))] * np.where(truth, 1, -1)[:, None]
        sizes = np.where(truth, truth.sum(), (~truth).sum())

        def cost(values: np.ndarray) -> float:
            misfit = np.logaddexp(0, -signed @ values) @ (sizes.min() / sizes)
            return float(misfit + ((values - start) ** 2).sum() / (2 * SPREAD**2))

        *weights, bias = minimize(cost, start).x.round(4).tolist()
        return cls(weights, bias)

    def __call__(self, row: Sequence[float]) -> float:
        return self.bias + sum(
            weight * odds for weight, odds in zip(self.weights, row, strict=True)
        )
