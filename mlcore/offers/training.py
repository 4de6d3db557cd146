"""Trains and evaluates a market's two classifiers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from mlcore.embedding import TextEmbedder
from mlcore.errors import UserError
from mlcore.graph.offer import Offer
from mlcore.offers.classifier import Classifier, fold_of, host_of
from mlcore.offers.features import FeatureSpace, describe
from mlcore.offers.model import Chances, OfferModel
from mlcore.offers.outcomes import REVIEWS_FOR_A_RATING, Outcome

MIN_LISTINGS = 200
MIN_HOSTS_PER_CLASS = 10
BOOTSTRAP_ROUNDS = 200
USABLE = {
    "visit": "have been reviewed",
    "rating": f"have a rating and {REVIEWS_FOR_A_RATING} reviews or more",
}


@dataclass(frozen=True)
class Trained:
    model: OfferModel
    chances: list[Chances]  # For every offer given, out of fold.
    metrics: dict[str, dict[str, Any]]


def train(
    offers: Sequence[Offer],
    outcomes: Sequence[Outcome],
    embedder: TextEmbedder,
    progress: Callable[[int], object] = lambda count: None,
) -> Trained:
    hosts = np.array([host_of(offer) for offer in offers])
    folds = np.array([fold_of(offer) for offer in offers])
    labelled = {task: _labelled(task, outcomes, hosts) for task in USABLE}

    facts, vectors = describe(offers, embedder, progress)
    space = FeatureSpace.fit(facts, vectors)
    rng = np.random.default_rng(0)
    rows = space.rows(facts, vectors, rng)
    classifiers = {
        task: Classifier.fit(rows[usable], labels, folds[usable])
        for task, (usable, labels) in labelled.items()
    }
    model = OfferModel(embedder.encoder.fingerprint, space, **classifiers)
    chances = model.predict_rows(offers, space.rows(facts, vectors))
    metrics = {
        task: _evaluate(
            labels, np.array([getattr(chances[i], task) for i in usable]), hosts[usable]
        )
        for task, (usable, labels) in labelled.items()
    }
    return Trained(model, chances, metrics)


def _labelled(
    task: str, outcomes: Sequence[Outcome], hosts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the listings that can teach `task`, and their labels."""
    labels = [outcome.labels()[task] for outcome in outcomes]
    usable = np.flatnonzero([label is not None for label in labels])
    if len(usable) < MIN_LISTINGS:
        raise UserError(
            f"Too few listings to learn the {task} task: {len(usable)} {USABLE[task]}, "
            f"and {MIN_LISTINGS} are needed."
        )
    known = np.array([labels[position] for position in usable], dtype=bool)
    if min(len(set(hosts[usable][known == side])) for side in (True, False)) < MIN_HOSTS_PER_CLASS:
        raise UserError(
            f"The listings are too alike to learn the {task} task: each of its two outcomes needs "
            f"listings from {MIN_HOSTS_PER_CLASS} hosts."
        )
    return usable, known


def _evaluate(labels: np.ndarray, chances: np.ndarray, hosts: np.ndarray) -> dict[str, Any]:
    """AUC, with a 95% interval that resamples whole hosts."""
    distinct, host_index = np.unique(hosts, return_inverse=True)
    rng = np.random.default_rng(0)
    resampled = [
        roc_auc_score(
            labels, chances, sample_weight=rng.exponential(size=len(distinct))[host_index]
        )
        for _ in range(BOOTSTRAP_ROUNDS)
    ]
    return {
        "listings": len(labels),
        "rate": round(float(labels.mean()), 3),
        "auc": round(float(roc_auc_score(labels, chances)), 3),
        "auc_interval": np.quantile(resampled, [0.025, 0.975]).round(3).tolist(),
    }
