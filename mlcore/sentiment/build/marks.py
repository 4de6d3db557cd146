"""A training example: a text, and what is known of its polarity and of each of its clauses."""

import hashlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from mlcore.sentiment.datasets import Kinds
from mlcore.sentiment.outputs import (
    LABELS,
    OPINION,
    PLACE_OF,
    PUBLIC_OPINION,
    SIDE,
    Label,
    places_of,
)
from mlcore.sentiment.results import OVERALL, POLARITIES
from mlcore.text.reading import Reading
from mlcore.text.segments import Span

OWN_LABELS = Path(__file__).parent / "labels"

# For each of `LABELS`: in row 0 the probability that it holds, and in row 1 how far that is known.
Target = np.ndarray
Clauses = list[tuple[str, Target | None]]


@dataclass(frozen=True)
class Example:
    reading: Reading
    positive: bool | None = None
    marks: list[tuple[Span, Target]] = field(default_factory=list)
    marks_are_clauses: bool = False  # Then they also teach where a clause starts.


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def compose(
    parts: dict[str, Clauses], positive: bool | None = None, *, marks_are_clauses: bool = False
) -> Example:
    """Make a review of labelled clauses. `parts` holds its text, or else its two boxes."""
    marks, offset = [], 0
    for clauses in parts.values():
        for text, target in clauses:
            if target is not None:
                marks.append(((offset, offset + len(text)), target))
            offset += len(text)
        offset += bool(clauses)
    texts = {name: "".join(text for text, _ in clauses) for name, clauses in parts.items()}
    return Example(Reading.of(texts), positive, marks, marks_are_clauses)


def target_of(held: Iterable[Label], known: Collection[int] | np.ndarray = ()) -> Target:
    """Say that the `held` labels hold, and that the others at the `known` places do not."""
    target = np.zeros((2, len(LABELS)), np.float32)
    target[1, list(known)] = 1
    target[:, [PLACE_OF[label] for label in held]] = 1
    return target


def opinion_labels(opinions: Kinds) -> list[Label]:
    sides = [Label(SIDE, "", polarity) for _, polarity in opinions]
    return sides + [Label(OPINION, *opinion) for opinion in opinions]


def sides_of(target: Target | None) -> set[str]:
    """Return the polarities of the opinions that a target holds."""
    if target is None:
        return set()
    return {side for side in POLARITIES if target[0, PLACE_OF[Label(SIDE, "", side)]] > 0.5}


@cache
def aspects_target(opinions: Kinds) -> Target:
    """Make the target of a clause whose every opinion is labelled, but for overall verdicts."""
    known = [place for place in places_of(OPINION) if LABELS[place].name != OVERALL]
    return target_of(opinion_labels(opinions), known)


@cache
def public_target(opinions: Kinds) -> Target:
    """Make the target of a public sentence. Its gaps count only against the public columns."""
    public = [Label(PUBLIC_OPINION, *opinion) for opinion in opinions]
    target = target_of(opinion_labels(opinions) + public, places_of(PUBLIC_OPINION))
    target[1, places_of(OPINION)] *= 0.25  # The public data draws some aspects' borders elsewhere.
    return target


@cache
def sides_target(has_praise: bool, has_complaint: bool) -> Target:
    """Make the target of a text that is known only by its sides. An absent one is less sure."""
    target = target_of([])
    for polarity, is_held in zip(POLARITIES, (has_praise, has_complaint), strict=True):
        target[:, PLACE_OF[Label(SIDE, "", polarity)]] = (0.98, 1) if is_held else (0.03, 0.7)
    return target
