"""Fits each language's blend, and the thresholds of the findings, on validation data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from itertools import chain
from pathlib import Path

import numpy as np

from mlcore.sentiment.blend import Blend
from mlcore.sentiment.build.examples import clause_target
from mlcore.sentiment.build.labelling.stored import load_labelled
from mlcore.sentiment.build.marks import Target, aspects_target, sides_target
from mlcore.sentiment.datasets import (
    ASPECT_SETS,
    LANGUAGES,
    read_boxes,
    read_opinions,
    read_reviews,
    read_sentences,
)
from mlcore.sentiment.findings import Thresholds, decide
from mlcore.sentiment.model import OTHER_LANGUAGES, Calibration, SentimentModel
from mlcore.sentiment.outputs import COMPLAINT, OPINION, PLACE_OF, PROBLEM, TOPIC, URGENT, places_of
from mlcore.sentiment.results import NEGATIVE
from mlcore.text.reading import Reading
from mlcore.text.segments import Span, most_overlapping

LOGITS = np.arange(-3, 3.01, 0.25)
STRICTNESSES = np.arange(0, 1.01, 0.1).round(1)
ROUNDS = 2

MarkedText = tuple[str, list[tuple[Span, Target]]]


@dataclass(frozen=True)
class Trial:
    """Holds the model's logits on a validation set, and the labels that it is judged on."""

    logits: np.ndarray  # One row for each clause that the model cut.
    owners: np.ndarray  # For each of those, the row of `truth` that it belongs to.
    truth: np.ndarray
    measures: Sequence[np.ndarray]  # The places of the labels of each micro-F1.

    def scores(self, thresholds: Thresholds) -> list[float]:
        said = np.zeros_like(self.truth)
        rows, places = decide(self.logits, thresholds).nonzero()
        said[self.owners[rows], places] = True
        # scikit-learn's checks of its input would take most of the search's time.
        tables = ((said[:, places], self.truth[:, places]) for places in self.measures)
        return [2 * (ours & real).sum() / max(ours.sum() + real.sum(), 1) for ours, real in tables]


def calibrate(model: SentimentModel, data: Path, labels: Path) -> Calibration:
    return Calibration(fit_blends(model, data), best_thresholds(trials(model, data, labels)))


def fit_blends(model: SentimentModel, data: Path) -> dict[str, Blend]:
    blends, votes, truths = {}, [], []
    for language in LANGUAGES:
        reviews = read_reviews(data, language, "validation")
        is_positive = {review.reading: review.positive for review in reviews}
        scored = list(chain.from_iterable(model.score(list(is_positive))))
        truth = [is_positive[text.reading] for text in scored]
        blends[language] = Blend.fit([text.evidence for text in scored], truth, [0.5, 0.5])
        votes += [text.evidence[:1] for text in scored]
        truths += truth
    alone = Blend.fit(votes, truths, [1])  # The n-grams know no third language.
    return blends | {OTHER_LANGUAGES: Blend([*alone.weights, 0], alone.bias)}


def trials(model: SentimentModel, data: Path, labels: Path) -> list[Trial]:
    def whole(text: str, target: Target) -> MarkedText:
        return text, [((0, len(text)), target)]

    passages = (passage.excerpt() for passage in load_labelled(data, "validation", labels))
    marked = (
        (passage.text, [(span, clause_target(found)) for span, found in passage.marks])
        for passage in passages
    )
    found = [_trial(model, marked, [places_of(kind) for kind in (OPINION, TOPIC, PROBLEM, URGENT)])]
    boxes = read_boxes(data, "validation")
    liked = [box for box in boxes if box.has_praise]
    # With as many of each box, a false complaint costs as much as a missed one.
    disliked = [box for box in boxes if box.has_complaint][: len(liked)]
    for sided in (liked + disliked, read_opinions(data, "validation")):
        texts = (whole(text.text, sides_target(False, text.has_complaint)) for text in sided)
        found.append(_trial(model, texts, [np.array([PLACE_OF[COMPLAINT]])]))
    specific = aspects_target(frozenset())[1].nonzero()[0]
    measures = [specific, np.intersect1d(specific, places_of(OPINION, NEGATIVE))]
    for name in ASPECT_SETS:
        sentences = read_sentences(data, "validation", name)
        texts = (whole(sentence.text, aspects_target(sentence.kinds)) for sentence in sentences)
        found.append(_trial(model, texts, measures))
    return found


def _trial(model: SentimentModel, texts: Iterable[MarkedText], measures: list[np.ndarray]) -> Trial:
    marks = {Reading(text): own_marks for text, own_marks in texts}
    logits, owners = [], []
    truth: list[np.ndarray] = []
    for text in chain.from_iterable(model.score(list(marks))):
        spans = [span for span, _ in marks[text.reading]]
        owners += [len(truth) + most_overlapping(spans, clause) for clause in text.clauses]
        truth += [target[0] > 0.5 for _, target in marks[text.reading]]
        logits.append(text.logits)
    return Trial(np.vstack(logits), np.array(owners), np.array(truth), measures)


def best_thresholds(validation: Sequence[Trial]) -> Thresholds:
    """Move one threshold at a time to where the sum of all the F1 scores is highest."""
    best = Thresholds()
    for name in [field.name for field in fields(Thresholds)] * ROUNDS:
        values = STRICTNESSES if name == "strictness" else LOGITS
        options = [replace(best, **{name: float(value)}) for value in values]
        totals = [sum(sum(trial.scores(option)) for trial in validation) for option in options]
        # With few labels the curve is jagged; its neighbours keep a lucky spike from winning.
        smooth = np.convolve(np.pad(totals, 2, "edge"), np.hanning(7)[1:-1], "valid")
        # Of equally good values, the middle one is the safest.
        tied = np.flatnonzero(np.isclose(smooth, smooth.max(), rtol=0, atol=1e-9))
        best = options[tied[len(tied) // 2]]
    return best
