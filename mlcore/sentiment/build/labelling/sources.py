"""Reads every review of a data folder that clauses are drawn from, in one shape."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mlcore.sentiment.build.marks import digest_of
from mlcore.sentiment.datasets import LANGUAGES, read_rows, split_of
from mlcore.text.language import detect_language
from mlcore.text.segments import Span

SPLITS = ("test", "validation", "train")
# For each file of rated reviews: its language, and the highest rating that counts as low.
_RATED = {"ctrip": ("zh", 3), "tripadvisor": ("en", 2), "booking-arabic": ("ar", 6)}


@dataclass(frozen=True)
class Review:
    source: str
    text: str  # As in the file, so that digests outlast changes to how text is cleaned.
    stated_language: str = ""
    complaints: tuple[Span, ...] = ()  # Where a rating, a box or a public label suggests some.

    @cached_property
    def digest(self) -> str:
        return digest_of(self.text)

    @cached_property
    def language(self) -> str:
        return self.stated_language or detect_language(self.text.replace("<br/>", " "))

    @cached_property
    def lowered(self) -> str:
        return self.text.lower()


def read_split(data: Path, split: str) -> Iterator[Review]:
    for source, (language, low) in _RATED.items():
        for row in read_rows(data / "reviews" / f"{source}.csv.gz"):
            if split_of(row["hotel"]) == split:
                is_low = bool(row["rating"]) and float(row["rating"]) <= low
                yield _whole(source, row["text"], language, is_low)
    for language in LANGUAGES:
        for row in read_rows(data / "sentiment" / f"{language}-{split}.csv.gz"):
            yield _whole("sentiment", row["text"], language, row["label"] == "negative")
    for row in read_rows(data / "boxes" / f"{split}.csv.gz"):
        yield _whole("boxes", row["text"], "en", row["box"] == "disliked")
    for row in read_rows(data / "listings" / "singapore-2023-reviews.csv.gz"):
        if split_of(row["listing_id"]) == split:
            yield Review("singapore", row["comments"])
    for source in ("opinions", "aspects-native", "aspects"):
        yield from _joined(source, data / source / f"{split}.jsonl.gz")


def _whole(source: str, text: str, language: str, complains: bool) -> Review:
    return Review(source, text, language, ((0, len(text)),) if complains else ())


def _joined(source: str, file: Path) -> Iterator[Review]:
    """Put each review's sentences back together, one on a line."""
    reviews = defaultdict(list)
    for row in read_rows(file):
        reviews[row["review"], row["language"]].append(row)
    for (_, language), rows in reviews.items():
        complaints, start = [], 0
        for row in rows:
            if row.get("complaint") or any(side == "negative" for _, side in row.get("labels", [])):
                complaints.append((start, start + len(row["text"])))
            start += len(row["text"]) + 1
        yield Review(source, "\n".join(row["text"] for row in rows), language, tuple(complaints))
