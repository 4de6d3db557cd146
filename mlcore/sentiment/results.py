"""What the sentiment model says of a text. Importing this does not import torch."""

from dataclasses import dataclass

ASPECTS = ("cleanliness", "comfort", "facilities", "food", "location", "room", "service", "value")
POLARITIES = ("positive", "negative")
OPINION_KINDS = tuple((aspect, polarity) for polarity in POLARITIES for aspect in ASPECTS)


POSITIVE_FROM = 0.5


def label_of(positive: float) -> str:
    return "positive" if positive >= POSITIVE_FROM else "negative"


@dataclass(frozen=True)
class Opinion:
    aspect: str
    polarity: str
    start: int
    end: int


@dataclass(frozen=True)
class Analysis:
    positive: float
    opinions: list[Opinion]
