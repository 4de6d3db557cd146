"""Divides labelled reviews into training, validation and test."""

import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from mlcore.errors import UserError
from mlcore.messages import Message
from mlcore.text.reading import Reading

MIN_REVIEWS = 150
MIN_PER_CLASS = 30
MIN_HELD_OUT_PER_CLASS = 3
HELD_OUT_PERCENT = 15  # For validation, and again for test.


@dataclass(frozen=True)
class Labelled:
    text: str
    positive: bool
    language: str
    boxes: tuple[tuple[int, str], ...] = ()
    is_corrected: bool = False  # An operator gave the label.

    @property
    def reading(self) -> Reading:
        return Reading(self.text, self.boxes)

    @property
    def cued(self) -> str:
        return self.reading.cued


@dataclass(frozen=True)
class Splits:
    train: list[Labelled]
    validation: list[Labelled]
    test: list[Labelled]

    def languages(self) -> list[str]:
        """Name the languages with enough of both classes in every split to be judged."""
        counts = [
            Counter((review.language, review.positive) for review in split)
            for split in vars(self).values()
        ]
        return [
            language
            for language in sorted({review.language for review in self.test})
            if all(
                count[language, positive] >= MIN_HELD_OUT_PER_CLASS
                for count in counts
                for positive in (True, False)
            )
        ]


def wording(text: str) -> str:
    """Return what copies of a text share, whatever their case, spacing and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def split_of(text: str) -> str:
    """Choose by wording alone, so that a review held out from one version is held out from all."""
    place = zlib.crc32(wording(text).encode()) % 100 // HELD_OUT_PERCENT
    return {0: "test", 1: "validation"}.get(place, "train")


def never_held_out(texts: list[str]) -> list[str]:
    return [text for text in texts if split_of(text) == "train"]


def split_reviews(reviews: Iterable[Labelled]) -> Splits:
    """Count copies once, with their corrected or else their commoner label. A tie is left out."""
    copies = defaultdict(list)
    for review in reviews:
        copies[wording(review.cued)].append(review)
    splits = Splits([], [], [])
    for _, all_copies in sorted(copies.items()):
        same = [review for review in all_copies if review.is_corrected] or all_copies
        if lead := sum(1 if review.positive else -1 for review in same):
            agreeing = (review for review in same if review.positive == (lead > 0))
            kept = min(agreeing, key=lambda review: review.text)
            getattr(splits, split_of(kept.cued)).append(kept)
    _require_enough(splits)
    return splits


def _require_enough(splits: Splits) -> None:
    classes = Counter(review.positive for split in vars(splits).values() for review in split)
    found = Message(
        "{positive:,} positive and {negative:,} negative distinct reviews with text",
        positive=classes[True],
        negative=classes[False],
    )
    if len(classes) == 1:
        raise UserError("Cannot train on one class only: there are {found}.", found=found)
    if classes.total() < MIN_REVIEWS or min(classes.values()) < MIN_PER_CLASS:
        raise UserError(
            "Too few reviews to train on: there are {found}. It takes {min_reviews}, with "
            "{min_per_class} of each class.",
            found=found,
            min_reviews=MIN_REVIEWS,
            min_per_class=MIN_PER_CLASS,
        )
    if not splits.languages():
        raise UserError(
            "Too few reviews to judge a model: of {found}, no one language has "
            "{least} of each class in every split. Add more of the rarer "
            "class.",
            found=found,
            least=MIN_HELD_OUT_PER_CLASS,
        )
