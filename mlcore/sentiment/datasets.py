"""Reads the labelled files of a data folder; docs/models.md gives its layout."""

import csv
import gzip
import json
import random
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from mlcore.text.guest_words import guest_words
from mlcore.text.segments import Span

LANGUAGES = ("zh", "en")
HOTEL_SPLITS = ("test", "validation", "train", "train")
POSITIVE_RATING = 3
Kinds = frozenset[tuple[str, str]]


@dataclass(frozen=True)
class Example:
    text: str
    positive: bool | None = None
    sentences: list[tuple[Span, Kinds]] = field(default_factory=list)


@dataclass(frozen=True)
class Sentence:
    review: str
    language: str
    text: str
    kinds: Kinds


def read_reviews(folder: Path, language: str, split: str) -> list[Example]:
    path = folder / "sentiment" / f"{language}-{split}.csv.gz"
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        return [Example(row["text"], row["label"] == "positive") for row in csv.DictReader(file)]


def read_rated(folder: Path, split: str) -> list[tuple[float, str]]:
    """Recent Ctrip reviews and their ratings out of 5. All of a hotel's are in one split."""
    with gzip.open(folder / "reviews/ctrip.csv.gz", "rt", encoding="utf-8", newline="") as file:
        return [
            (float(row["rating"]), words)
            for row in csv.DictReader(file)
            if HOTEL_SPLITS[zlib.crc32(row["hotel"].encode()) % len(HOTEL_SPLITS)] == split
            and row["rating"]
            and (words := guest_words(row["text"])).strip()
        ]


def balanced(rated: list[tuple[float, str]], rng: random.Random) -> list[Example]:
    """Every negative review, and as many positive ones."""
    negative = [Example(text, False) for rating, text in rated if rating < POSITIVE_RATING]
    positive = [Example(text, True) for rating, text in rated if rating >= POSITIVE_RATING]
    return negative + rng.sample(positive, min(len(negative), len(positive)))


def read_sentences(folder: Path, split: str) -> list[Sentence]:
    with gzip.open(folder / "aspects" / f"{split}.jsonl.gz", "rt", encoding="utf-8") as file:
        return [
            Sentence(
                row["review"], row["language"], row["text"], frozenset(map(tuple, row["labels"]))
            )
            for row in map(json.loads, file)
        ]


def passages(sentences: list[Sentence], rng: random.Random) -> Iterator[Example]:
    """Join a few sentences of one review, since in use a sentence has neighbours."""
    by_review = defaultdict(list)
    for sentence in sentences:
        by_review[sentence.review, sentence.language].append(sentence)
    for remaining in by_review.values():
        while remaining:
            size = rng.choice((1, 1, 2, 3, 4))
            yield _passage(remaining[:size], rng)
            remaining = remaining[size:]


def _passage(sentences: list[Sentence], rng: random.Random) -> Example:
    text, labelled = "", []
    for sentence in sentences:
        words = sentence.text + " "
        if sentence.language == "zh":  # Guests join sentences with commas, or with spaces.
            words = sentence.text.rstrip("。") + rng.choice("。，， ")
        labelled.append(((len(text), len(text) + len(words)), sentence.kinds))
        text += words
    # The English reviews are all long, so one-sided passages teach the polarity of short texts.
    # Praise is five times as common as complaint; thinning it keeps the classes level.
    polarities = {polarity for sentence in sentences for _, polarity in sentence.kinds}
    positive = None
    if polarities == {"negative"}:
        positive = False
    elif polarities == {"positive"} and rng.random() < 0.2:
        positive = True
    return Example(text.rstrip(), positive, labelled)
