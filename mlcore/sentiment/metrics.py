"""Measures polarity for a model card, and says whether one model beats another."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from mlcore.sentiment.results import POLARITIES
from mlcore.statistics.intervals import wilson

ONE_SIDED_Z = 1.645  # For 95% confidence.
_FIGURES = ("precision", "recall", "f1")


def polarity_metrics(positive: Sequence[bool], log_odds: Sequence[float]) -> dict[str, Any]:
    """Measure at even prior odds. Precision, recall and F1 are the means over both classes."""
    # scikit-learn is slow to import, and the pages that import this module do not measure.
    from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

    said, labels = np.array(log_odds) >= 0, [True, False]
    counts = confusion_matrix(positive, said, labels=labels)
    scores = precision_recall_fscore_support(positive, said, labels=labels, zero_division=0)
    by_class = np.round(scores[: len(_FIGURES)], 4)
    right = int(counts.trace())
    return {
        "count": len(positive),
        "accuracy": round(right / len(positive), 4),
        "interval": list(wilson(right, len(positive))),
        **_named(_FIGURES, by_class.mean(1).round(5).tolist()),
        "log_loss": round(float(sum(map(np.mean, _losses_by_class(positive, log_odds)))) / 2, 5),
        "classes": _named(POLARITIES, [_named(_FIGURES, row) for row in by_class.T.tolist()]),
        "confusion": _named(POLARITIES, [_named(POLARITIES, row) for row in counts.tolist()]),
    }


def _named(names: Sequence[str], values: Sequence[Any]) -> dict[str, Any]:
    return dict(zip(names, values, strict=True))


def beats(positive: Sequence[bool], challenger: Sequence[float], holder: Sequence[float]) -> bool:
    """Say whether it is no worse in balanced accuracy, and better in log loss beyond luck."""
    new, old = (_losses_by_class(positive, odds) for odds in (challenger, holder))
    gains = [before - after for before, after in zip(old, new, strict=True)]
    error = math.sqrt(sum(gain.var(ddof=1) / len(gain) for gain in gains))
    recalls = [polarity_metrics(positive, odds)["recall"] for odds in (challenger, holder)]
    return bool(recalls[0] >= recalls[1] and sum(map(np.mean, gains)) > ONE_SIDED_Z * error)


def _losses_by_class(positive: Sequence[bool], log_odds: Sequence[float]) -> list[np.ndarray]:
    truth = np.array(positive)
    losses = np.logaddexp(0, np.where(truth, -1, 1) * np.array(log_odds))
    return [losses[truth], losses[~truth]]
