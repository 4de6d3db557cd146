"""Boosted trees for one task, cross-fitted by host.

Hosts fall into fixed folds, and each fold is scored by trees that never saw it. So a listing that
was in training is not flattered by its own outcome, nor by its host's look-alike listings.
"""

import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import lightgbm
import numpy as np
from sklearn.linear_model import LogisticRegression

from mlcore.graph.offer import Offer

FOLDS = 5
ROUNDS = 300
PARAMETERS = {
    "objective": "binary",
    "learning_rate": 0.03,
    "num_leaves": 15,
    "min_data_in_leaf": 20,
    "feature_fraction": 0.3,
    "lambda_l2": 10,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,  # Markets are small; more threads mostly wait on the other workers.
    "seed": 0,
    "verbose": -1,
}


def host_of(offer: Offer) -> str:
    return offer.host_id or f"listing {offer.external_id}"


def fold_of(offer: Offer) -> int:
    return zlib.crc32(host_of(offer).encode()) % FOLDS


@dataclass(frozen=True)
class Classifier:
    trees: list[str]  # LightGBM's text format, one per fold.
    slope: float = 1.0
    intercept: float = 0.0

    @classmethod
    def fit(cls, rows: np.ndarray, labels: np.ndarray, folds: np.ndarray) -> Self:
        trees = [
            lightgbm.train(
                PARAMETERS, lightgbm.Dataset(rows[folds != fold], labels[folds != fold]), ROUNDS
            ).model_to_string()
            for fold in range(FOLDS)
        ]
        held_out = cls(trees).log_odds(rows, folds)
        scaling = LogisticRegression().fit(held_out[:, None], labels)
        if scaling.coef_.item() <= 0:  # No better than chance: say the market's rate.
            return cls(trees, 0.0, float(np.log(labels.mean() / (1 - labels.mean()))))
        return cls(trees, scaling.coef_.item(), scaling.intercept_.item())

    def log_odds(self, rows: np.ndarray, folds: np.ndarray) -> np.ndarray:
        raw = np.zeros(len(rows))
        for fold in np.unique(folds):
            raw[folds == fold] = self._boosters[fold].predict(
                rows[folds == fold], raw_score=True, num_threads=1
            )
        return self.slope * raw + self.intercept

    def predict(self, rows: np.ndarray, folds: np.ndarray) -> np.ndarray:
        return np.asarray(1 / (1 + np.exp(-self.log_odds(rows, folds))))

    @cached_property
    def _boosters(self) -> list[lightgbm.Booster]:
        return [lightgbm.Booster(model_str=text) for text in self.trees]
