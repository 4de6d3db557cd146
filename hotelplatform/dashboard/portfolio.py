"""Holds the portfolio's figures for each hotel, says which need attention, and ranks them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hotelplatform.accounts.models import Organisation, in_hotels
from hotelplatform.dashboard.rows import Rows, by_name, columns_of
from hotelplatform.hotels.models import Hotel
from listings.positioning.positions import HotelStanding, hotel_standings
from mlcore.sentiment.results import POSITIVE_RATING
from mlcore.statistics.intervals import Share, wilson
from reviews.figures.headlines import HEADLINE, Headline, has_fallen, has_moved, period_figures
from reviews.figures.hotel_summaries import with_headlines
from reviews.figures.summaries import TOP_RATING
from reviews.figures.totals.reading import HotelTotals
from reviews.results.active_models import active_models_of
from reviews.results.filters import DEFAULT_PRESET, Period, ReviewFilter
from reviews.results.queries import GOOD_RATING

MIN_RANKED = 10  # Reviews. A hotel with fewer comes after all that have enough.
MATERIAL_GAP = 0.03
# For each share that can be sorted by, the figures that hold its hits and its count.
SHARES = {
    "positive": ("positive", "scored"),
    "complaints": ("complaining", "scored"),
    "top_complaint": ("top_guests", "read"),
}
SORTS = ("attention", "name", "rating", *SHARES, "trend", "positioning", "freshness")


@dataclass(frozen=True)
class Row:
    hotel: Hotel
    period: Period
    headline: Headline
    standing: HotelStanding | None  # Of its offers in their markets, if it has any.
    is_ranked: bool
    is_poorly_rated: bool
    is_low: bool
    needs_attention: bool

    @property
    def review_filter(self) -> ReviewFilter:
        return ReviewFilter(self.hotel, self.period)

    @property
    def urgent_scope(self) -> ReviewFilter:
        return ReviewFilter(self.hotel, Period(self.headline.urgent_from))


@dataclass(frozen=True)
class Portfolio:
    """Each list and array has an item for each hotel."""

    period: str | Period
    ids: Sequence[int]
    names: Sequence[str]
    is_own: np.ndarray
    headlines: np.ndarray  # Of HEADLINE.
    figures: np.ndarray  # Of PERIOD_FIGURES.
    standings: dict[int | None, HotelStanding]

    @cached_property
    def rows(self) -> Rows[Row]:
        return by_name(self.names, lambda places: [self._row(place) for place in places.tolist()])

    def own_total(self, figure: str) -> int:
        return int(self.figures[figure][self.is_own].sum())

    def own_share(self, figure: str) -> Share:
        return Share(self.own_total(figure), self.own_total("scored"))

    @cached_property
    def is_ranked(self) -> np.ndarray:
        return np.asarray(np.maximum(self.figures["scored"], self.figures["rated"]) >= MIN_RANKED)

    @cached_property
    def is_poorly_rated(self) -> np.ndarray:
        """Say whether a mean rating is low, or even its interval stays short of a good one."""
        is_low = (self.figures["rating"] < POSITIVE_RATING) | (self.figures["high"] < GOOD_RATING)
        return np.asarray(is_low & (self.figures["rated"] >= MIN_RANKED))

    @cached_property
    def is_low(self) -> np.ndarray:
        """Say whether even the top of an interval is well below the portfolio's positive share."""
        usual = self.own_share("positive").value or 0
        is_below = self._limits("positive", upper=True) < usual - MATERIAL_GAP
        return np.asarray(is_below & (self.figures["scored"] >= MIN_RANKED))

    @cached_property
    def needs_attention(self) -> np.ndarray:
        has_news = has_fallen(self.headlines) | (self.headlines["open_urgent"] > 0)
        return np.asarray(has_news | self.is_poorly_rated | self.is_low)

    @cached_property
    def has_standing(self) -> np.ndarray:
        return np.isin(self.ids, [pk for pk in self.standings if pk])

    def found(self, search: str, *, competitors: bool) -> Rows[Row]:
        is_found = self.is_own != competitors
        for word in search.casefold().split():
            is_found &= np.array([word in name.casefold() for name in self.names], bool)
        return self.rows.where(is_found)

    def ranked(self, rows: Rows[Row], by: str, descending: bool) -> Rows[Row]:
        """Sort rows that are in order of name. A figure ranks by the cautious end of its interval,
        so that only evidence puts a hotel first.
        """
        if by == "name":
            return Rows(rows.places[::-1], rows.make) if descending else rows
        if by == "attention":
            return rows.sorted_by(*self._attention())
        figures = self._sort_figures(by, upper=not descending)
        is_unknown = np.isnan(figures[0])
        evidence = self.figures["rated" if by == "rating" else "scored"]
        is_estimate = by not in ("freshness", "positioning")
        return rows.sorted_by(
            is_unknown,
            ~is_unknown & (evidence < MIN_RANKED) & is_estimate,
            *(np.where(is_unknown, 0, -figure if descending else figure) for figure in figures),
        )

    def _attention(self) -> list[np.ndarray]:
        at_best = np.fmin(self._limits("positive", upper=True), self.figures["high"] / TOP_RATING)
        return [
            ~(self.is_ranked & self.needs_attention),
            ~self.needs_attention,
            ~self.is_poorly_rated,
            ~has_fallen(self.headlines),
            self.headlines["open_urgent"] == 0,
            ~self.is_ranked,
            np.fmin(at_best, 1),
        ]

    def _sort_figures(self, by: str, upper: bool) -> list[np.ndarray]:
        """Return what a column sorts by. The first figure is NaN where there is none."""
        news = self.headlines
        if by in SHARES:
            return [self._limits(by, upper)]
        if by == "rating":
            return [self.figures["high" if upper else "low"]]
        if by == "trend":  # Real changes go to the extremes, and noise between them.
            change = np.where(news["verdict"] == b"", np.nan, news["change"])
            return [change * has_moved(news), change * (1 - news["p_value"])]
        if by == "freshness":
            return [np.where(news["last_day"], news["last_day"], np.nan)]
        occupancy = {pk: standing.occupancy for pk, standing in self.standings.items()}
        return [np.array([occupancy.get(pk) for pk in self.ids], float)]

    def _limits(self, share: str, upper: bool) -> np.ndarray:
        hits, count = (self.figures[name].astype(float) for name in SHARES[share])
        return wilson(hits, np.where(count, count, np.nan))[upper]

    def _row(self, place: int) -> Row:
        pk, period = self.ids[place], self.period
        headline = Headline.of(self.headlines[place], self.figures[place])
        marks = (self.is_ranked, self.is_poorly_rated, self.is_low, self.needs_attention)
        return Row(
            Hotel(pk=pk, name=self.names[place], is_competitor=not self.is_own[place]),
            period if isinstance(period, Period) else headline.extent.presets[period],
            headline,
            self.standings.get(pk),
            *(bool(mark[place]) for mark in marks),
        )


def portfolio_of(
    organisation: Organisation,
    period: str | Period = DEFAULT_PRESET,
    hotel_ids: Collection[int] | None = None,
) -> Portfolio:
    """Read each hotel's figures: a preset's from its headline, and others' from running totals."""
    active_models = active_models_of(organisation)
    hotels = Hotel.objects.of(organisation).filter(in_hotels(hotel_ids, "pk"))
    rows = with_headlines(organisation, active_models, hotels, "name", "is_competitor")
    ids, revisions, stored, names, is_competitor = columns_of(rows, 5)
    headlines = np.frombuffer(b"".join(stored), HEADLINE)
    if isinstance(period, Period):
        totals = HotelTotals(organisation, active_models, ids, revisions)
        figures = period_figures(totals.by_hotel(period))
    else:
        figures = headlines[period].copy()
    is_own = ~np.array(is_competitor, bool)
    return Portfolio(period, ids, names, is_own, headlines, figures, hotel_standings(organisation))
