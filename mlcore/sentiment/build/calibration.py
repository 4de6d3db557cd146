"""Fits each language's blend and opinion thresholds on validation data."""

from pathlib import Path

import numpy as np
import torch

from mlcore.sentiment.blend import Blend
from mlcore.sentiment.datasets import LANGUAGES, Sentence, read_reviews, read_sentences
from mlcore.sentiment.model import OTHER, Calibration, SentimentModel
from mlcore.sentiment.network import opinion_logits
from mlcore.sentiment.results import OPINION_KINDS, POLARITIES
from mlcore.text.reading import Reading

THRESHOLDS = np.arange(-3, 3, 0.125)
STRICTNESS = 0.5


def calibrate(model: SentimentModel, data: Path) -> dict[str, Calibration]:
    blends, votes, labels = {}, [], []
    for language in LANGUAGES:
        positive = {Reading(r.text): r.positive for r in read_reviews(data, language, "validation")}
        rows = {r: model.evidence(r, scores) for r, _, scores in model.token_scores(list(positive))}
        blends[language] = Blend.fit(
            list(rows.values()), [positive[one] for one in rows], [0.5, 0.5]
        )
        votes += [row[:1] for row in rows.values()]
        labels += [positive[one] for one in rows]
    alone = Blend.fit(votes, labels, [1])  # The n-grams know no third language.
    blends[OTHER] = Blend([*alone.weights, 0], alone.bias)

    sentences = read_sentences(data, "validation")
    english = _thresholds(model, [one for one in sentences if one.language == "en"])
    translated = _thresholds(model, [one for one in sentences if one.language != "en"])
    return {
        language: Calibration(blend, STRICTNESS, english if language == "en" else translated)
        for language, blend in blends.items()
    }


def _thresholds(model: SentimentModel, sentences: list[Sentence]) -> list[float]:
    kinds = {Reading(sentence.text): sentence.kinds for sentence in sentences}
    peaks = {
        r: opinion_logits(s, STRICTNESS).amax(0) for r, _, s in model.token_scores(list(kinds))
    }
    scores = torch.stack(list(peaks.values())).numpy()
    truth = np.array([[kind in kinds[one] for kind in OPINION_KINDS] for one in peaks])
    halves = (np.hsplit(table, len(POLARITIES)) for table in (scores, truth))
    return [_best_threshold(*pair) for pair in zip(*halves, strict=True)]


def _best_threshold(scores: np.ndarray, truth: np.ndarray) -> float:
    said = [scores > cut for cut in THRESHOLDS]
    f1 = [2 * (one & truth).sum() / max(one.sum() + truth.sum(), 1) for one in said]
    # With few complaints the curve is jagged; its neighbours keep a lucky spike from winning.
    return float(THRESHOLDS[np.convolve(f1, np.hanning(11), "same").argmax()])
