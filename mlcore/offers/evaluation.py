"""The figures of a market's model card."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.metrics import brier_score_loss, roc_auc_score

BOOTSTRAP_ROUNDS = 200
CALIBRATION_BINS = 10


def evaluate(labels: np.ndarray, chances: np.ndarray, hosts: Sequence[str]) -> dict[str, Any]:
    draws = [roc_auc_score(labels, chances, sample_weight=one) for one in host_draws(hosts)]
    return {
        "auc": round(float(roc_auc_score(labels, chances)), 3),
        "auc_interval": np.quantile(draws, [0.025, 0.975]).round(3).tolist(),
        "calibration_error": round(calibration_error(labels, chances), 3),
        "brier": round(float(brier_score_loss(labels, chances)), 3),
    }


def host_draws(hosts: Sequence[str], seed: int = 0) -> list[np.ndarray]:
    """The listings' weights in each round of a Bayesian bootstrap of whole hosts."""
    distinct, positions = np.unique(hosts, return_inverse=True)
    rng = np.random.default_rng(seed)
    return [rng.exponential(size=len(distinct))[positions] for _ in range(BOOTSTRAP_ROUNDS)]


def calibration_error(labels: np.ndarray, chances: np.ndarray) -> float:
    """The mean gap between probability and rate, over ten bins of equal width."""
    bins = np.minimum(chances * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, chances - labels)).sum() / len(labels))
