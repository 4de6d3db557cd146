"""Lays out the scores that the network gives each token.

The first three columns are the token's say in the review's polarity, its vote, and the logit that
a clause starts with it. Each further column is the logit of one `Label`.
"""

from typing import NamedTuple

import numpy as np

from mlcore.sentiment.results import ASPECTS, NEGATIVE, POLARITIES, SPECIFIC_ASPECTS
from mlcore.sentiment.taxonomy import MATTERS, PROBLEMS, TOPICS

SIDE = "side"  # The clause holds some praise, or some complaint.
OPINION = "opinion"
PUBLIC_OPINION = "public_opinion"  # As the public data would label it, which skips some mentions.
TOPIC = "topic"
PROBLEM = "problem"
URGENT = "urgent"


class Label(NamedTuple):
    kind: str
    name: str = ""
    polarity: str = NEGATIVE


_TWO_SIDED = {SIDE: [""], OPINION: ASPECTS, PUBLIC_OPINION: SPECIFIC_ASPECTS, TOPIC: TOPICS}
LABELS = (
    *(
        Label(kind, name, polarity)
        for kind, names in _TWO_SIDED.items()
        for name in names
        for polarity in POLARITIES
    ),
    *(Label(PROBLEM, name) for name in PROBLEMS),
    *(Label(URGENT, name) for name in MATTERS),
)
PLACE_OF = {label: place for place, label in enumerate(LABELS)}
COMPLAINT = Label(SIDE)

WEIGHT, VOTE, CLAUSE_START = range(3)
LABEL_COLUMNS = slice(3, 3 + len(LABELS))


def places_of(kind: str, polarity: str | None = None) -> np.ndarray:
    """Return where in `LABELS` those of one kind are."""
    return np.flatnonzero(
        [label.kind == kind and polarity in (None, label.polarity) for label in LABELS]
    )
