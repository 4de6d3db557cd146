"""Classifies offers for one task, by linear models with boosted trees mixed in where they help."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import lightgbm
import numpy as np
from scipy import sparse, special
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from mlcore.offers.ensemble.halves import MEMBERS, learnt_by, mean_of
from mlcore.offers.ensemble.learners import fit_linear, fit_trees
from mlcore.offers.features import FeatureSpace
from mlcore.offers.rows import Rows

TREE_SHARES = (0.0, 0.25, 0.5, 0.75)
HOST_DAMPING = 0.35  # A host's n listings count as n ** (1 - this).


@dataclass(frozen=True)
class Lesson:
    """Holds the training data of one task: the listings that have a label for it."""

    rows: Rows  # With their gaps filled, to learn from.
    shown: Rows  # As they are scored.
    labels: np.ndarray
    targets: np.ndarray
    hosts: Sequence[str]


@dataclass(frozen=True)
class Classifier:
    lines: list[list[float]]  # Per member: its weights, then its log-odds for a typical offer.
    trees: list[str]
    tree_share: float = 0.0
    slope: float = 1.0
    intercept: float = 0.0

    @classmethod
    def fit(cls, space: FeatureSpace, lesson: Lesson, on_member: Callable[[], object]) -> Self:
        learnt, listings = learnt_by(lesson.hosts), Counter(lesson.hosts)
        weights = np.array([listings[host] for host in lesson.hosts]) ** -HOST_DAMPING
        weights /= weights.mean()
        lines, trees = [], []
        for member, half in enumerate(map(np.flatnonzero, learnt.T)):
            rows, targets = lesson.rows[half], lesson.targets[half]
            line = fit_linear(rows.linear, targets, weights[half])
            line[-1] += line[:-1] @ space.means
            lines.append(line.round(5).tolist())
            trees.append(fit_trees(rows.trees, targets, weights[half], member))
            on_member()

        raw = cls(lines, trees)
        linear = mean_of(raw._linear_scores(space, lesson.shown), ~learnt)
        boosted = mean_of(raw._tree_scores(lesson.shown), ~learnt)
        choices = [
            (*_calibrate(linear + share * (boosted - linear), lesson.labels), share)
            for share in TREE_SHARES
        ]
        _, slope, intercept, share = min(choices)
        kept = trees if share else []
        return replace(raw, trees=kept, tree_share=share, slope=slope, intercept=intercept)

    @classmethod
    def constant(cls, labels: np.ndarray) -> Self:
        """Make a classifier that gives every offer the market's rate, kept off 0 and 1."""
        return cls([], [], intercept=float(special.logit((labels.sum() + 1) / (len(labels) + 2))))

    def log_odds(self, space: FeatureSpace, rows: Rows) -> np.ndarray:
        """Return a row for each offer, with a column for each member."""
        raw = np.zeros((rows.owners[-1] + 1, MEMBERS))
        if self.lines:
            raw += (1 - self.tree_share) * self._linear_scores(space, rows)
        if self.trees:
            raw += self.tree_share * self._tree_scores(rows)
        return self.slope * raw + self.intercept

    def contributions(self, space: FeatureSpace, row: Rows) -> np.ndarray:
        """Return what each linear, then each tree column adds to one offer, per member."""
        linear = (row.linear.toarray().mean(0) - space.means)[:, None] * self._weights[:-1]
        boosted = np.zeros((len(space.tree_columns), MEMBERS))
        for member, booster in enumerate(self._boosters):
            shapley = booster.predict(row.trees, pred_contrib=True, num_threads=1)
            boosted[:, member] = np.asarray(shapley).mean(0)[:-1]
        return self.slope * np.vstack([(1 - self.tree_share) * linear, self.tree_share * boosted])

    def _linear_scores(self, space: FeatureSpace, rows: Rows) -> np.ndarray:
        scores = np.tile(self._weights[-1], (len(rows.trees), 1))
        fields = np.array([field for field, _ in space.linear_columns])
        means = np.array(space.means)
        for position, field in enumerate(space.fields):
            columns = np.flatnonzero(fields == field)
            weights, values = self._weights[columns], sparse.csr_array(rows.linear[:, columns])
            scores += rows.stated[:, [position]] * (values @ weights - means[columns] @ weights)
        return rows.per_offer(scores)

    def _tree_scores(self, rows: Rows) -> np.ndarray:
        scores = [
            tree.predict(rows.trees, raw_score=True, num_threads=1) for tree in self._boosters
        ]
        return rows.per_offer(np.array(scores).T)

    @cached_property
    def _weights(self) -> np.ndarray:
        return np.ascontiguousarray(np.transpose(self.lines))

    @cached_property
    def _boosters(self) -> list[lightgbm.Booster]:
        return [lightgbm.Booster(model_str=text) for text in self.trees]


def _calibrate(scores: np.ndarray, labels: np.ndarray) -> tuple[float, float, float]:
    """Scale out-of-fold scores to the real rates. Return the log loss, slope and intercept."""
    scaling = LogisticRegression().fit(scores[:, None], labels)
    slope, intercept = scaling.coef_.item(), scaling.intercept_.item()
    if slope <= 0:  # No better than chance.
        slope, intercept = 0.0, float(special.logit(labels.mean()))
    return float(log_loss(labels, special.expit(slope * scores + intercept))), slope, intercept
