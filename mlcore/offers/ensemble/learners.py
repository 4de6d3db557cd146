"""The two learners of an ensemble's member. Both take targets between 0 and 1."""

import lightgbm
import numpy as np
from scipy import optimize, sparse, special

PENALTY = 2.0
TREE_ROUNDS = 150
TREE_SETTINGS = {
    "objective": "cross_entropy",
    "learning_rate": 0.07,
    "num_leaves": 15,
    "min_data_in_leaf": 8,
    "feature_fraction": 0.3,
    "lambda_l2": 10,
    "max_bin": 63,
    "extra_trees": True,  # Random cuts: over the ensemble, a price's effect is smooth.
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,  # Markets are small; more threads mostly wait on the other workers.
    "verbose": -1,
}


def fit_linear(rows: sparse.csr_array, targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Fit a ridge logistic regression, and return its weights followed by its intercept."""

    def loss_and_slope(line: np.ndarray) -> tuple[float, np.ndarray]:
        slopes = line[:-1]
        log_odds = rows @ slopes.astype(np.float32) + line[-1]
        loss = weights @ (np.logaddexp(0, log_odds) - targets * log_odds)
        errors = weights * (special.expit(log_odds) - targets)
        gradient = errors.astype(np.float32) @ rows + PENALTY * slopes
        return loss + PENALTY * slopes @ slopes / 2, np.append(gradient, errors.sum())

    start, limits = np.zeros(rows.shape[1] + 1), {"maxiter": 120, "ftol": 1e-6}
    found = optimize.minimize(loss_and_slope, start, jac=True, method="L-BFGS-B", options=limits)
    return np.asarray(found.x)


def fit_trees(rows: np.ndarray, targets: np.ndarray, weights: np.ndarray, seed: int) -> str:
    """Fit boosted trees, and return them in LightGBM's text format."""
    data = lightgbm.Dataset(rows, targets, weight=weights)
    return lightgbm.train(TREE_SETTINGS | {"seed": seed}, data, TREE_ROUNDS).model_to_string()
