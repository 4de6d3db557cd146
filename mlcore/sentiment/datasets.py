"""Reads the labelled files of a data folder; docs/training.md gives its layout."""

import csv
import gzip
import json
import zlib
from dataclasses import dataclass
from pathlib import Path

from mlcore.sentiment.own.splits import Labelled
from mlcore.text.guest_words import guest_words

LANGUAGES = ("zh", "en")
SITES = {"zh": "ctrip", "en": "tripadvisor"}
HOTEL_SPLITS = ("test", "validation", "train", "train")
Kinds = frozenset[tuple[str, str]]


@dataclass(frozen=True)
class Sentence:
    review: str
    language: str
    text: str
    kinds: Kinds


def read_reviews(folder: Path, language: str, split: str) -> list[Labelled]:
    path = folder / "sentiment" / f"{language}-{split}.csv.gz"
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        return [
            Labelled(row["text"], row["label"] == "positive", language)
            for row in csv.DictReader(file)
        ]


def read_rated(folder: Path, split: str, language: str = "zh") -> list[tuple[float, str]]:
    """Reviews as they come, and their ratings out of 5. All of a hotel's are in one split."""
    path = folder / "reviews" / f"{SITES[language]}.csv.gz"
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        return [
            (float(row["rating"]), words)
            for row in csv.DictReader(file)
            if HOTEL_SPLITS[zlib.crc32(row["hotel"].encode()) % len(HOTEL_SPLITS)] == split
            and row["rating"]
            and (words := guest_words(row["text"])).strip()
        ]


def read_sentences(folder: Path, split: str) -> list[Sentence]:
    with gzip.open(folder / "aspects" / f"{split}.jsonl.gz", "rt", encoding="utf-8") as file:
        return [
            Sentence(
                row["review"], row["language"], row["text"], frozenset(map(tuple, row["labels"]))
            )
            for row in map(json.loads, file)
        ]
