"""Reads the labelled files of a data folder; docs/training.md gives its layout."""

import csv
import gzip
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlcore.sentiment.own.splits import Labelled
from mlcore.text.guest_words import guest_words

LANGUAGES = ("zh", "en")  # These have balanced sets of reviews, and n-grams in the bundled model.
SITES = {"zh": "ctrip", "en": "tripadvisor", "ar": "booking-arabic"}
SCALES = {"zh": 5, "en": 5, "ar": 10}
ASPECT_SETS = ("aspects", "aspects-native")
Kinds = frozenset[tuple[str, str]]

_HOTEL_SPLITS = ("test", "validation", "train", "train")


@dataclass(frozen=True)
class Sentence:
    review: str
    language: str
    text: str
    kinds: Kinds  # Its opinions, as (aspect, polarity).


@dataclass(frozen=True)
class SidedText:
    language: str
    text: str
    has_praise: bool
    has_complaint: bool


def split_of(hotel: str) -> str:
    """Name the one split that holds all of a hotel's or a listing's reviews."""
    return _HOTEL_SPLITS[zlib.crc32(hotel.encode()) % len(_HOTEL_SPLITS)]


def read_rows(file: Path) -> Iterator[dict[str, Any]]:
    """Yield the rows of a .csv.gz or a .jsonl.gz file."""
    with gzip.open(file, "rt", encoding="utf-8", newline="") as lines:
        yield from csv.DictReader(lines) if ".csv" in file.suffixes else map(json.loads, lines)


def read_reviews(folder: Path, language: str, split: str) -> list[Labelled]:
    return [
        Labelled(row["text"], row["label"] == "positive", language)
        for row in read_rows(folder / "sentiment" / f"{language}-{split}.csv.gz")
    ]


def read_rated(folder: Path, split: str, language: str = "zh") -> list[tuple[float, str]]:
    """Return reviews as they come, unbalanced, each after its rating out of 5."""
    return [
        (float(row["rating"]) * 5 / SCALES[language], words)
        for row in read_rows(folder / "reviews" / f"{SITES[language]}.csv.gz")
        if split_of(row["hotel"]) == split
        and row["rating"]
        and (words := guest_words(row["text"])).strip()
    ]


def read_sentences(folder: Path, split: str, name: str = "aspects") -> list[Sentence]:
    return [
        Sentence(row["review"], row["language"], row["text"], frozenset(map(tuple, row["labels"])))
        for row in read_rows(folder / name / f"{split}.jsonl.gz")
    ]


def read_opinions(folder: Path, split: str) -> list[SidedText]:
    return [
        SidedText(row["language"], row["text"], row["praise"], row["complaint"])
        for row in read_rows(folder / "opinions" / f"{split}.jsonl.gz")
    ]


def read_boxes(folder: Path, split: str) -> list[SidedText]:
    return [
        SidedText("en", row["text"], row["box"] == "liked", row["box"] == "disliked")
        for row in read_rows(folder / "boxes" / f"{split}.csv.gz")
    ]
