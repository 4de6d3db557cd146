"""Works out the figures of a hotel's row in the portfolio, as a record that arrays can hold."""

import datetime as dt
import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from mlcore.statistics.change import explain_change
from mlcore.statistics.intervals import Estimate, Share, bounded_means, exact
from reviews.figures.problem_counts import NAMED_PROBLEMS
from reviews.figures.scored_reviews import ScoredReviews, date_of, months_of, sample_of
from reviews.figures.summaries import TOP_RATING
from reviews.figures.totals.counting import count_by_hotel, entries_of, named
from reviews.results.filters import (
    ALL_TIME,
    DEFAULT_MONTHS,
    DEFAULT_PRESET,
    RECENT,
    Extent,
    Period,
    month_start,
)

COUNTS = ("scored", "positive", "lukewarm", "complaining", "rated", "read")
PERIOD_FIGURES = np.dtype(
    [(name, "<i4") for name in (*COUNTS, "top_problem", "top_guests")]
    + [(name, "<f8") for name in ("rating", "low", "high")]  # They are NaN with no rating.
)
HEADLINE = np.dtype(
    [(name, "<i4") for name in ("reviews", "dated", "last_day", "pending")]
    + [("open_urgent", "<i4"), ("urgent_from", "<i4"), ("verdict", "S8")]
    + [(name, "<f8") for name in ("before", "after", "change", "p_value")]
    + [("months", "<f8", (DEFAULT_MONTHS,))]
    + [(preset, PERIOD_FIGURES) for preset in (RECENT, DEFAULT_PRESET, ALL_TIME)]
)


@dataclass(frozen=True)
class Headline:
    """Holds a hotel's figures in one period, and its latest news, which no period changes."""

    positive: Share
    lukewarm: int
    complaining: Share
    rated: int
    rating: Estimate | None
    top_complaint: str  # The commonest problem, or blank.
    top_complaints: Share
    extent: Extent
    pending: int
    months: list[float | None]  # Positive shares.
    open_urgent: int
    urgent_from: dt.date | None  # The day from which those count.
    verdict: str  # On the recent months against the earlier ones. Blank if either has no review.
    before: float | None  # The positive share of the earlier months.
    after: float | None
    change: float  # Among the same kinds of guest, unless the verdict is "unclear".
    has_fallen: bool

    @classmethod
    def of(cls, record: Any, period_figures: Any) -> Self:
        """Read a HEADLINE, with the PERIOD_FIGURES of any period."""
        news, figures = (
            dict(zip(row.dtype.names, row.item(), strict=True)) for row in (record, period_figures)
        )
        rating = Estimate(figures["rating"], figures["low"], figures["high"])
        return cls(
            positive=Share(figures["positive"], figures["scored"]),
            lukewarm=figures["lukewarm"],
            complaining=Share(figures["complaining"], figures["scored"]),
            rated=figures["rated"],
            rating=rating if figures["rated"] else None,
            top_complaint=NAMED_PROBLEMS[figures["top_problem"]] if figures["top_guests"] else "",
            top_complaints=Share(figures["top_guests"], figures["read"]),
            extent=Extent(news["reviews"], news["dated"], date_of(news["last_day"])),
            pending=news["pending"],
            months=[known(share) for share in news["months"].tolist()],
            open_urgent=news["open_urgent"],
            urgent_from=date_of(news["urgent_from"]),
            verdict=news["verdict"].decode(),
            before=known(news["before"]),
            after=known(news["after"]),
            change=news["change"],
            has_fallen=bool(has_fallen(record)),
        )

    @classmethod
    def from_bytes(cls, stored: bytes | memoryview) -> Self:
        [record] = np.frombuffer(stored, HEADLINE)
        return cls.of(record, record[DEFAULT_PRESET])

    @property
    def has_dropped(self) -> bool:
        return self.verdict == "real" and self.change < 0

    @property
    def is_hidden(self) -> bool:
        """Say whether the plain shares stood still or moved against the change."""
        return ((self.after or 0) - (self.before or 0)) * self.change <= 0


def has_moved(records: Any) -> Any:
    """Say whether the positive share moved by more than chance, even if the cause is unknown."""
    return (records["verdict"] == b"real") | (records["verdict"] == b"unclear")


def has_fallen(records: Any) -> Any:
    return has_moved(records) & (records["change"] < 0)


def known(value: float) -> float | None:
    return None if math.isnan(value) else value


def period_figures(totals: np.ndarray) -> np.ndarray:
    """Turn TOTALS into PERIOD_FIGURES."""
    figures = np.zeros(len(totals), PERIOD_FIGURES)
    for name in COUNTS:
        figures[name] = totals[name]
    figures["top_problem"] = top = totals["problems"].argmax(1)
    figures["top_guests"] = totals["problems"][np.arange(len(totals)), top]
    figures["rating"], figures["low"], figures["high"] = mean_ratings(totals)
    return figures


def mean_ratings(totals: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the mean ratings of TOTALS and the ends of their intervals, or NaN for no rating."""
    stars, squares = exact(totals["stars"]), exact(totals["squares"])
    return bounded_means(totals["rated"], stars, squares, TOP_RATING)


def headline_record(reviews: ScoredReviews, alerted: dt.date | None) -> np.ndarray:
    """Summarise all of a hotel's reviews. `alerted` dates the oldest with an open alert."""
    record, extent, entries = np.zeros((), HEADLINE), reviews.extent(), entries_of(reviews)
    presets = [entries.compress(reviews.is_during(period)) for period in extent.presets.values()]
    totals = named(np.vstack([count_by_hotel(part, 1) for part in presets]))
    for preset, figures in zip(extent.presets, period_figures(totals), strict=True):
        record[preset] = figures
    since = extent.default.start and min(filter(None, (extent.recent.start, alerted)))
    lately = reviews.during(Period(since))
    record["reviews"], record["dated"] = extent.reviews, extent.dated
    record["last_day"] = extent.last_date.toordinal() if extent.last_date else 0
    record["pending"] = reviews.count("pending")
    record["open_urgent"] = np.count_nonzero(lately["urgent"] & ~lately["done"])
    record["urgent_from"] = since.toordinal() if since else 0
    record["months"] = _monthly_shares(reviews.during(extent.year).marked("scored"), extent)
    record["before"], record["after"], record["p_value"] = np.nan, np.nan, 1
    samples = (sample_of(reviews.during(period)) for period in (extent.earlier, extent.recent))
    if change := explain_change(*samples):
        record["verdict"] = "early" if change.is_borderline else change.verdict
        record["before"], record["after"] = change.before.value, change.after.value
        record["change"] = (change.total if change.verdict == "unclear" else change.real).value
        record["p_value"] = change.real_p_value
    return record


def _monthly_shares(reviews: ScoredReviews, extent: Extent) -> np.ndarray:
    months = [
        month_start(extent.last_month, at + 1 - DEFAULT_MONTHS) for at in range(DEFAULT_MONTHS)
    ]
    codes = np.searchsorted([month.toordinal() for month in months], months_of(reviews["day"]))
    hits, counts = (
        np.bincount(codes, part, DEFAULT_MONTHS) for part in (reviews["positive"], None)
    )
    return np.asarray(hits / np.where(counts, counts, np.nan))
