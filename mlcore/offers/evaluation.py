"""Measures a market's classifier for its model card: AUC, calibration and Brier score."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict

BOOTSTRAP_ROUNDS = 200
CALIBRATION_BINS = 10
FOLDS = 5


def evaluate(labels: np.ndarray, chances: np.ndarray, hosts: Sequence[str]) -> dict[str, Any]:
    draws = [roc_auc_score(labels, chances, sample_weight=draw) for draw in host_draws(hosts)]
    return {
        "auc": round(float(roc_auc_score(labels, chances)), 3),
        "auc_interval": np.quantile(draws, [0.025, 0.975]).round(3).tolist(),
        "calibration_error": round(calibration_error(labels, _rescaled(labels, chances, hosts)), 3),
        "brier": round(float(brier_score_loss(labels, chances)), 3),
    }


def host_folds(labels: np.ndarray, hosts: Sequence[str]) -> list[tuple[np.ndarray, np.ndarray]]:
    return list(StratifiedGroupKFold(FOLDS).split(labels, labels, np.array(hosts)))


def host_draws(hosts: Sequence[str], seed: int = 0) -> list[np.ndarray]:
    """Return the listings' weights in each round of a Bayesian bootstrap of whole hosts."""
    distinct, positions = np.unique(hosts, return_inverse=True)
    rng = np.random.default_rng(seed)
    return [rng.exponential(size=len(distinct))[positions] for _ in range(BOOTSTRAP_ROUNDS)]


def calibration_error(labels: np.ndarray, chances: np.ndarray) -> float:
    """Return the mean gap between probability and rate, over ten bins of equal width."""
    bins = np.minimum(chances * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, chances - labels)).sum() / len(labels))


def _rescaled(labels: np.ndarray, chances: np.ndarray, hosts: Sequence[str]) -> np.ndarray:
    """Calibrate each fold on the others, since the model's own scaling has seen these labels."""
    log_odds, folds = logit(chances.clip(1e-6, 1 - 1e-6))[:, None], host_folds(labels, hosts)
    scaling = LogisticRegression(C=100)
    both_classes = cross_val_predict(scaling, log_odds, labels, cv=folds, method="predict_proba")
    return np.asarray(both_classes[:, 1])
