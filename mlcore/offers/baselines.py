"""Fits plain models on the same offers, so that a model card can show what ours adds to them."""

from collections.abc import Sequence

import lightgbm
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from mlcore.offers.described import TEXTS
from mlcore.offers.ensemble.classifier import Lesson
from mlcore.offers.ensemble.learners import TREE_SETTINGS
from mlcore.offers.evaluation import host_folds
from mlcore.offers.features import FeatureSpace
from mlcore.offers.rows import Rows

BASELINES = ("trees", "trees_without_text", "logistic", "text")
TEXT_AXES = 16
ROUNDS = 300
SETTINGS = TREE_SETTINGS | {
    "objective": "binary",
    "learning_rate": 0.03,
    "min_data_in_leaf": 20,
    "extra_trees": False,
}


def baseline_chances(
    name: str, space: FeatureSpace, rows: Rows, labels: np.ndarray, scored: Rows
) -> np.ndarray:
    learnt, asked = (_inputs(name, space, part) for part in (rows, scored))
    if name in ("text", "logistic"):
        line = LogisticRegression(C=1 if name == "text" else 0.3, max_iter=300).fit(learnt, labels)
        return scored.per_offer(line.predict_proba(asked)[:, 1])
    trees = lightgbm.train(SETTINGS, lightgbm.Dataset(learnt, labels), ROUNDS)
    return scored.per_offer(np.asarray(trees.predict(asked, num_threads=1)))


def cross_validated(space: FeatureSpace, lesson: Lesson) -> dict[str, float]:
    """Return each baseline's AUC, over five folds by host."""
    labels = lesson.labels
    folds = host_folds(labels, lesson.hosts)
    found = {}
    for name in BASELINES:
        chances = np.zeros(len(labels))
        for train, test in folds:
            rows, scored = lesson.rows[train], lesson.shown[test]
            chances[test] = baseline_chances(name, space, rows, labels[train], scored)
        found[name] = round(float(roc_auc_score(labels, chances)), 3)
    return found


def _inputs(name: str, space: FeatureSpace, rows: Rows) -> np.ndarray:
    def axes(field: str) -> Sequence[int]:
        return [at for at, column in enumerate(space.linear_columns) if column == (field, "")]

    if name == "text":
        columns = [at for field in TEXTS for at in axes(field)]
        return np.hstack([rows.trees[:, :1], rows.linear[:, columns].toarray()])
    if name == "trees":
        columns = [at for field in TEXTS for at in axes(field)[-TEXT_AXES:]]
        return np.hstack([rows.trees, rows.linear[:, columns].toarray()])
    return rows.trees[:, [field not in TEXTS for field, _ in space.tree_columns]]
