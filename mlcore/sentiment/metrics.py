"""The figures of a model card."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from mlcore.sentiment.results import POLARITIES
from mlcore.statistics.intervals import wilson

ONE_SIDED_Z = 1.645  # 95%.


def polarity_metrics(positive: Sequence[bool], log_odds: Sequence[float]) -> dict[str, Any]:
    """At even prior odds. Precision, recall and F1 are the means over both classes."""
    name = dict(zip((True, False), POLARITIES, strict=True))
    counts = Counter((name[p], name[odds >= 0]) for p, odds in zip(positive, log_odds, strict=True))
    confusion = {real: {said: counts[real, said] for said in POLARITIES} for real in POLARITIES}
    classes = {}
    for label in POLARITIES:
        hits, real = confusion[label][label], sum(confusion[label].values())
        said = sum(row[label] for row in confusion.values())
        classes[label] = {
            "precision": round(hits / max(said, 1), 4),
            "recall": round(hits / max(real, 1), 4),
            "f1": round(2 * hits / max(real + said, 1), 4),
        }
    right = sum(counts[label, label] for label in POLARITIES)
    return {
        "count": len(positive),
        "accuracy": round(right / len(positive), 4),
        "interval": list(wilson(right, len(positive))),
        **{
            figure: round(sum(one[figure] for one in classes.values()) / 2, 5)
            for figure in ("precision", "recall", "f1")
        },
        "log_loss": round(float(sum(map(np.mean, _losses_by_class(positive, log_odds)))) / 2, 5),
        "classes": classes,
        "confusion": confusion,
    }


def beats(positive: Sequence[bool], challenger: Sequence[float], holder: Sequence[float]) -> bool:
    """No worse in balanced accuracy, and better in balanced log loss by more than luck."""
    new, old = (_losses_by_class(positive, odds) for odds in (challenger, holder))
    gains = [before - after for before, after in zip(old, new, strict=True)]
    error = math.sqrt(sum(some.var(ddof=1) / len(some) for some in gains))
    recalls = [polarity_metrics(positive, odds)["recall"] for odds in (challenger, holder)]
    return bool(recalls[0] >= recalls[1] and sum(map(np.mean, gains)) > ONE_SIDED_Z * error)


def _losses_by_class(positive: Sequence[bool], log_odds: Sequence[float]) -> list[np.ndarray]:
    truth = np.array(positive)
    losses = np.logaddexp(0, np.where(truth, -1, 1) * np.array(log_odds))
    return [losses[truth], losses[~truth]]
