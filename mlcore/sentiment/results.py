"""What the sentiment model says of a text. Importing this does not import torch.

Every finding has the `start` and `end` of the clause that states it, as character offsets.
"""

from dataclasses import dataclass, field

OVERALL = "overall"  # A verdict on the stay as a whole.
SPECIFIC_ASPECTS = (
    "cleanliness",
    "comfort",
    "facilities",
    "food",
    "location",
    "room",
    "service",
    "value",
)
ASPECTS = (*SPECIFIC_ASPECTS, OVERALL)
POLARITIES = POSITIVE, NEGATIVE = ("positive", "negative")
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
class Topic:
    topic: str
    aspect: str
    polarity: str | None  # Only a keyword can name a topic with no opinion on it.
    start: int
    end: int


@dataclass(frozen=True)
class Problem:
    problem: str
    start: int
    end: int
    confidence: float = 1.0  # From 0 to 1. The clearest statement of a problem has the highest.


@dataclass(frozen=True)
class Urgent:
    matter: str
    start: int
    end: int


@dataclass(frozen=True)
class Analysis:
    language: str
    log_odds: float  # Of positive, were both classes equally common. See prior.py.
    opinions: list[Opinion] = field(default_factory=list)
    topics: list[Topic] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    urgent: list[Urgent] = field(default_factory=list)
