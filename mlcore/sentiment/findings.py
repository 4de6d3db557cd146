"""Decides from the logits of clauses what each says, so that the findings agree with each other.

A problem always comes with a complaint about its topic and its aspect, and an urgent matter always
comes with a problem.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlcore.sentiment.outputs import (
    COMPLAINT,
    LABELS,
    OPINION,
    PLACE_OF,
    PROBLEM,
    PUBLIC_OPINION,
    TOPIC,
    URGENT,
    Label,
    places_of,
)
from mlcore.sentiment.results import (
    NEGATIVE,
    OVERALL,
    POSITIVE,
    Analysis,
    Opinion,
    Problem,
    Topic,
    Urgent,
)
from mlcore.sentiment.taxonomy import OTHER_PROBLEM, PROBLEMS, TOPICS
from mlcore.text.segments import Span


@dataclass(frozen=True)
class Thresholds:
    """Holds the logit that each kind of finding must pass, as chosen on validation data."""

    complaint: float = 0  # Unless a clause passes this, nothing negative is found in it.
    praised_aspect: float = 0
    faulted_aspect: float = 0
    topic: float = 0
    problem: float = 0
    urgent: float = 0
    strictness: float = 0.5  # The share of an opinion's logit that comes from the public columns.


_PUBLIC = places_of(PUBLIC_OPINION)
_OWN = [PLACE_OF[LABELS[place]._replace(kind=OPINION)] for place in _PUBLIC]
_PRAISED, _FAULTED = places_of(OPINION, POSITIVE), places_of(OPINION, NEGATIVE)
_PRAISED_STAY = PLACE_OF[Label(OPINION, OVERALL, POSITIVE)]
_FAULTED_STAY = PLACE_OF[Label(OPINION, OVERALL, NEGATIVE)]
_SPECIFIC_FAULTED = _FAULTED[_FAULTED != _FAULTED_STAY]
_PRAISED_TOPICS, _FAULTED_TOPICS = places_of(TOPIC, POSITIVE), places_of(TOPIC, NEGATIVE)
_PROBLEMS, _URGENT = places_of(PROBLEM), places_of(URGENT)
_OTHER = PLACE_OF[Label(PROBLEM, OTHER_PROBLEM)]
_IMPLIED = [
    (PLACE_OF[Label(PROBLEM, name)], PLACE_OF[implied])
    for name, kind in PROBLEMS.items()
    if kind.topic and kind.aspect
    for implied in (Label(TOPIC, kind.topic), Label(OPINION, kind.aspect))
]


def decide(logits: np.ndarray, thresholds: Thresholds) -> np.ndarray:
    """Say which labels hold. Both tables have a row for each clause and a column for each label."""
    logits = logits.copy()
    logits[:, _OWN] += thresholds.strictness * (logits[:, _PUBLIC] - logits[:, _OWN])
    held = np.zeros(logits.shape, bool)

    def holds_any(places: np.ndarray) -> np.ndarray:
        return np.asarray(held[:, places].any(1))

    def choose(rows: np.ndarray, places: np.ndarray, threshold: float) -> None:
        held[:, places] = rows[:, None] & (logits[:, places] > threshold)

    def ensure(rows: np.ndarray, places: np.ndarray) -> None:
        """Give the likeliest of these labels to each of the rows that holds none of them."""
        lacking = np.flatnonzero(rows & ~holds_any(places))
        held[lacking, places[logits[lacking][:, places].argmax(1)]] = True

    every = np.ones(len(logits), bool)
    choose(every, _PRAISED, thresholds.praised_aspect)

    complains = logits[:, PLACE_OF[COMPLAINT]] > thresholds.complaint
    held[:, PLACE_OF[COMPLAINT]] = complains
    choose(complains, _URGENT, thresholds.urgent)
    choose(complains, _PROBLEMS, thresholds.problem)
    choose(complains, _FAULTED_TOPICS, thresholds.topic)
    choose(complains, _FAULTED, thresholds.faulted_aspect)
    ensure(holds_any(_URGENT), _PROBLEMS)
    for problem, implied in _IMPLIED:
        held[:, implied] |= held[:, problem]
    ensure(held[:, _OTHER] | holds_any(_FAULTED_TOPICS), _SPECIFIC_FAULTED)
    ensure(complains, _FAULTED)
    # A room can be nice but small, but one clause gives only one verdict on the whole stay.
    held[:, _PRAISED_STAY] &= ~held[:, _FAULTED_STAY]
    choose(holds_any(_PRAISED), _PRAISED_TOPICS, thresholds.topic)
    return held


def add_findings(
    analysis: Analysis, spans: Sequence[Span], logits: np.ndarray, held: np.ndarray
) -> None:
    """Add to the analysis what `decide` found in its clauses, in the order of the text."""
    for row, place in np.argwhere(held).tolist():
        (kind, name, polarity), span = LABELS[place], spans[row]
        if kind == OPINION:
            analysis.opinions.append(Opinion(name, polarity, *span))
        elif kind == TOPIC:
            analysis.topics.append(Topic(name, TOPICS[name], polarity, *span))
        elif kind == PROBLEM:
            confidence = round(float(1 / (1 + np.exp(-logits[row, place]))), 2)
            analysis.problems.append(Problem(name, *span, confidence))
        elif kind == URGENT:
            analysis.urgent.append(Urgent(name, *span))
