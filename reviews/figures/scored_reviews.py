"""Reads reviews without their text, into the arrays from which a hotel's figures are counted."""

import datetime as dt
import json
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from django.db.models import Q

from hotelplatform.accounts.models import Organisation
from mlcore.sentiment.results import SPECIFIC_ASPECTS
from mlcore.statistics.sample import Sample
from reviews.models import HAS_WORDS, Handling
from reviews.results.active_models import ActiveModels, active_models_of
from reviews.results.answering import UNANSWERED
from reviews.results.filters import (
    SPLITS,
    UNSTATED,
    Extent,
    Period,
    ReviewFilter,
    latest_possible_date,
)
from reviews.results.queries import STARS, basis_of, review_results
from reviews.results.tags import aspect_tag

COMPLAINT_TAGS = [aspect_tag("negative", aspect) for aspect in SPECIFIC_ASPECTS]
UNDATED = 0  # Other days are ordinals.
MARKS = (
    *("scored", "pending", "failed", "positive", "lukewarm", "complaining", "urgent", "done"),
    *("outdated", "read", "rated", "worded", "answered"),
)
ROW = np.dtype(
    [("review", "<i8"), ("score", "<i8"), ("stars", "<f8"), ("day", "<i4"), ("place", "<i4")]
    + [(split, "<i4") for split in SPLITS]
    + [(mark, "?") for mark in MARKS],
    align=True,
)


class ScoredReview(NamedTuple):
    hotel: int
    review: int
    date: dt.date | None
    language: str
    trip_type: str
    room_type: str
    source: str
    error: str
    stars: float | None  # Its rating, out of 5.
    positive: bool | None  # By its rating and its words together. None until it is scored.
    complains: bool  # It complains of more than it praises.
    is_urgent: bool
    score: int | None  # Its id. Parsing the time of each score would slow every figure.
    has_words: bool
    is_unanswered: bool
    tags: str
    is_done: bool  # It is marked as done in the inbox.
    is_outdated: bool  # Its score is an earlier release's, and serves until it is replaced.


@dataclass(frozen=True)
class ScoredReviews:
    """Holds reviews, scored or not. `reviews["stars"]` is one of the columns of ROW."""

    rows: np.ndarray
    values: Mapping[str, list[str]]  # A split's column holds positions in its sorted values.
    tags: Mapping[str, int]  # Each tag's row in `tag_bits`.
    tag_bits: np.ndarray  # A row has one bit for each review's `place`.

    @classmethod
    def of(cls, reviews: Iterable[ScoredReview]) -> Self:
        columns = list(zip(*reviews, strict=True)) or [()] * len(ScoredReview._fields)
        given: dict[str, Any] = dict(zip(ScoredReview._fields, columns, strict=True))
        rows, values = np.zeros(len(given["review"]), ROW), {}
        spellings: dict[str, str] = {}  # "Booking" and "booking" are one source.
        given["source"] = [spellings.setdefault(name.lower(), name) for name in given["source"]]
        for split in SPLITS:
            values[split], rows[split] = _coded(given[split])
        rows["review"], rows["place"] = given["review"], np.arange(len(rows))
        rows["score"] = [score or 0 for score in given["score"]]
        rows["day"] = [date.toordinal() if date else UNDATED for date in given["date"]]
        rows["stars"] = [stars or 0 for stars in given["stars"]]
        for mark, column in _marks(given).items():
            rows[mark] = column
        tags, codes = _coded("|".join(given["tags"]).split("|") if len(rows) else [])
        is_tagged = np.zeros((len(tags), len(rows)), bool)
        is_tagged[codes, rows["place"].repeat([own.count("|") + 1 for own in given["tags"]])] = True
        return cls(
            rows, values, {tag: at for at, tag in enumerate(tags)}, np.packbits(is_tagged, 1)
        )

    def to_bytes(self) -> bytes:
        names = json.dumps([len(self), self.values, self.tags]).encode()
        return zlib.compress(b"".join([names, b"\n", self.rows.data, self.tag_bits.data]), 1)

    @classmethod
    def from_bytes(cls, stored: bytes | memoryview) -> Self:
        names, _, arrays = zlib.decompress(stored).partition(b"\n")
        count, values, tags = json.loads(names)
        rows = np.frombuffer(arrays, ROW, count)
        bits = np.frombuffer(arrays, np.uint8, offset=rows.nbytes)
        return cls(rows, values, tags, bits.reshape(len(tags), (count + 7) // 8))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, column: str) -> np.ndarray:
        return self.rows[column]

    def count(self, mark: str) -> int:
        return int(np.count_nonzero(self[mark]))

    def where(self, is_chosen: np.ndarray) -> Self:
        return self if is_chosen.all() else replace(self, rows=self.rows.compress(is_chosen))

    def marked(self, mark: str) -> Self:
        return self.where(self[mark])

    def is_during(self, period: Period) -> np.ndarray:
        if period == Period():
            return np.ones(len(self), bool)
        first, last = days_of(period)
        return (self["day"] >= first) & (self["day"] <= last)

    def during(self, period: Period) -> Self:
        return self.where(self.is_during(period))

    def within(self, review_filter: ReviewFilter) -> Self:
        """Return the reviews of the filter's period and splits."""
        is_chosen = self.is_during(review_filter.period)
        for split, wanted in review_filter.splits.items():
            fits = [_fits(split, value, wanted) for value in self.values[split]]
            is_chosen &= np.array(fits, bool)[self[split]]
        return self.where(is_chosen)

    def extent(self) -> Extent:
        days = self["day"]
        last = int(days[days <= latest_possible_date().toordinal()].max(initial=UNDATED))
        return Extent(len(self), self.count("day"), date_of(last))

    def months(self) -> list[dt.date]:
        """Return the months that have a review, in order."""
        days = self["day"][self["day"] != UNDATED]
        return [dt.date.fromordinal(day) for day in np.unique(months_of(days)).tolist()]

    def value_counts(self, split: str) -> dict[str, int]:
        """Count the reviews that have each value of a split, the commonest first."""
        counts = np.bincount(self[split])
        used = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        return {self.values[split][code]: int(counts[code]) for code in used}

    def tagged(self, tags: Sequence[str]) -> np.ndarray:
        """Say which review has which tag, with a row for each tag."""
        bits = np.zeros((len(tags), self.tag_bits.shape[1]), np.uint8)
        known = [at for at, tag in enumerate(tags) if tag in self.tags]
        bits[known] = self.tag_bits[[self.tags[tags[at]] for at in known]]
        return np.unpackbits(bits, 1).view(bool).take(self["place"], 1)

    def tag_counts(self) -> dict[str, int]:
        """Count the reviews that have each tag. A tag that none has is left out."""
        is_chosen = np.zeros(8 * self.tag_bits.shape[1], bool)
        is_chosen[self["place"]] = True
        counts = np.bitwise_count(self.tag_bits & np.packbits(is_chosen)).sum(1).tolist()
        return {tag: counts[at] for tag, at in self.tags.items() if counts[at]}

    def groups(self) -> tuple[list[tuple[str, str]], np.ndarray]:
        """Return the pairs of source and language in order, and each review's among them."""
        sources, languages = self.values["source"], self.values["language"]
        pairs = self["source"].astype(int) * len(languages) + self["language"]
        used = np.unique(pairs)
        names = [
            (sources[code // len(languages)], languages[code % len(languages)]) for code in used
        ]
        return names, np.searchsorted(used, pairs)

    def sample(self, names: Sequence[str], tags: Sequence[str]) -> Sample:
        return Sample(*self.groups(), self["positive"].copy(), self.tagged(tags).T, names)


def days_of(period: Period) -> tuple[int, int]:
    return (period.start or dt.date.min).toordinal(), (period.end or dt.date.max).toordinal()


def date_of(day: int) -> dt.date | None:
    return None if day == UNDATED else dt.date.fromordinal(day)


def months_of(days: np.ndarray) -> np.ndarray:
    """Return the first day of each day's month."""
    epoch = dt.date(1970, 1, 1).toordinal()
    months = (days - epoch).astype("M8[D]").astype("M8[M]")
    return np.asarray(months.astype("M8[D]").astype(int) + epoch)


def _marks(given: Mapping[str, Sequence[Any]]) -> dict[str, np.ndarray]:
    def is_set(field: str) -> np.ndarray:
        return np.fromiter(map(bool, given[field]), bool)

    def is_known(field: str) -> np.ndarray:
        return np.array([value is not None for value in given[field]], bool)

    scored, positive, has_error = is_known("positive"), is_set("positive"), is_set("error")
    complaining, outdated, worded = is_set("complains"), is_set("is_outdated"), is_set("has_words")
    return {
        "scored": scored,
        "pending": ~scored & is_set("language") & ~has_error,
        "failed": ~scored & has_error,
        "positive": positive,
        "lukewarm": positive & complaining,
        "complaining": complaining,
        "urgent": is_set("is_urgent"),
        "done": is_set("is_done"),
        "outdated": outdated,
        # Its problems are known. An outdated score may hold none, so counting it would lower a
        # rate, and make a problem seem to rise as such scores are replaced.
        "read": scored & ~outdated,
        "rated": is_known("stars"),
        "worded": worded,
        "answered": worded & ~is_set("is_unanswered"),
    }


def _coded(texts: Sequence[str]) -> tuple[list[str], np.ndarray]:
    codes = {text: code for code, text in enumerate(sorted(set(texts)))}
    return list(codes), np.fromiter(map(codes.__getitem__, texts), int, len(texts))


def _fits(split: str, value: str, wanted: str) -> bool:
    if split == "source":
        value, wanted = value.lower(), wanted.lower()
    return wanted in (value, value or UNSTATED)


def scored_reviews_in(
    review_filter: ReviewFilter, active_models: ActiveModels | None = None
) -> ScoredReviews:
    """Read a filter's reviews from their tables. Pages take the quicker `stored_reviews`."""
    organisation = review_filter.hotel.organisation
    return ScoredReviews.of(
        read_scored_reviews(
            organisation, active_models or active_models_of(organisation), review_filter.condition
        )
    )


def read_scored_reviews(
    organisation: Organisation, active_models: ActiveModels, condition: Q
) -> Iterator[ScoredReview]:
    """Yield the reviews that meet the condition, scored or not, one hotel after another."""
    rows = review_results(organisation, active_models).filter(condition).order_by("hotel_id")
    columns = rows.annotate(has_words=HAS_WORDS, is_unanswered=UNANSWERED).values_list(
        *("hotel", "pk", "date", "language", "trip_type", "room_type", "source", "error", STARS),
        *("is_positive", "complains", "is_urgent", "score__pk", "has_words", "is_unanswered"),
        *("score__tags", "state", "score__basis"),
    )
    done, current = Handling.State.DONE.value, (None, basis_of(active_models))
    for row in columns.iterator(5000):
        tags, state, basis = row[-3:]
        yield ScoredReview._make((*row[:-3], tags or "", state == done, basis not in current))


def sample_of(reviews: ScoredReviews) -> Sample:
    """Return the reviews that have a score, with a column of complaints for each aspect."""
    return reviews.marked("scored").sample(SPECIFIC_ASPECTS, COMPLAINT_TAGS)
