"""What the sentiment model says of a text. Importing this does not import torch."""

from dataclasses import dataclass

ASPECTS = ("cleanliness", "comfort", "facilities", "food", "location", "room", "service", "value")
POLARITIES = ("positive", "negative")
OPINION_KINDS = tuple((aspect, polarity) for polarity in POLARITIES for aspect in ASPECTS)
POSITIVE_RATING = 3  # Out of 5: the label rule of Wen et al.


def is_positive(rating: float, scale: int) -> bool:
    return rating * 5 >= POSITIVE_RATING * scale


@dataclass(frozen=True)
class Opinion:
    aspect: str
    polarity: str
    start: int
    end: int


@dataclass(frozen=True)
class Analysis:
    language: str
    log_odds: float  # Of positive, were both classes equally common. See prior.py.
    opinions: list[Opinion]
