"""Builds the group report, for the page, the API, the command and the weekly mail alike."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from django.utils import timezone

from hotelplatform.accounts.models import Organisation, in_hotels
from hotelplatform.dashboard.group_report.comparisons import (
    Comparison,
    Comparisons,
    against_competitors,
    against_past,
    overall_against_past,
)
from hotelplatform.dashboard.rows import Rows, by_name, columns_of
from hotelplatform.hotels.models import Hotel, Rivalry
from hotelplatform.intake.cells.dates import YEARS
from mlcore.errors import UserError
from mlcore.statistics.intervals import Estimate, Share
from reviews.actions.models import Action
from reviews.actions.queries import fixes_that_worked
from reviews.figures.headlines import mean_ratings
from reviews.figures.problem_counts import NAMED_PROBLEMS
from reviews.figures.totals.counting import places_of
from reviews.figures.totals.reading import HotelTotals
from reviews.figures.verdicts import MIN_JUDGED
from reviews.results.active_models import active_models_of
from reviews.results.filters import DAY, RECENT_MONTHS, Period, ReviewFilter, month_start

LENGTHS = (1, RECENT_MONTHS, 12)  # In months.
TOP_PROBLEMS = 5
ALPHABETICAL = np.argsort(NAMED_PROBLEMS)  # This order decides between a hotel's equal problems.

TargetVerdict = Literal["above", "below", "near", "too_few"]


class HotelRow(NamedTuple):
    pk: int
    name: str
    period: Period
    reviews: int
    rated: int
    rating: Estimate | None
    last_year: Comparison
    target_rating: float | None
    target_verdict: TargetVerdict | None
    competitors: Comparison | None
    top_problem: str | None
    answered: Share

    @property
    def review_filter(self) -> ReviewFilter:
        return ReviewFilter(Hotel(pk=self.pk, name=self.name), self.period)


@dataclass(frozen=True)
class GroupProblem:
    name: str
    guests: Share
    worst: HotelRow  # The hotel where the most guests named it.
    guests_at_worst: int


@dataclass(frozen=True)
class GroupReport:
    period: Period
    earlier: Period
    hotels: Rows[HotelRow]  # Those that fell come first, and then those below their target.
    worse: Rows[HotelRow]
    better: Rows[HotelRow]
    below_target: Rows[HotelRow]
    behind: Rows[HotelRow]
    has_competitors: bool
    reviews: int
    pending: int
    answered: Share
    last_year: Comparison
    problems: list[GroupProblem]
    fixes: list[Action]


@dataclass(frozen=True)
class _Columns:
    """Each list and array has an item for each hotel."""

    period: Period
    ids: Sequence[int]
    names: Sequence[str]
    totals: np.ndarray
    last_year: Comparisons
    targets: Sequence[float | None]
    target_verdicts: np.ndarray
    standings: Comparisons
    has_competitors: np.ndarray

    def rows(self, places: np.ndarray) -> list[HotelRow]:
        totals = self.totals.take(places)
        reviews, rated, answered, worded = (
            totals[name].astype(int).tolist() for name in ("reviews", "rated", "answered", "worded")
        )
        ratings = np.column_stack(mean_ratings(totals)).tolist()
        years, standings = self.last_year.at(places), self.standings.at(places)
        verdicts, has_rivals = self.target_verdicts.tolist(), self.has_competitors.tolist()
        problems = totals["problems"][:, ALPHABETICAL]
        tops, most = ALPHABETICAL[problems.argmax(1)].tolist(), problems.max(1).tolist()
        return [
            HotelRow(
                self.ids[place],
                self.names[place],
                self.period,
                reviews[at],
                rated[at],
                Estimate(*ratings[at]) if rated[at] else None,
                years[at],
                self.targets[place],
                verdicts[place] or None,
                standings[at] if has_rivals[place] else None,
                NAMED_PROBLEMS[tops[at]] if most[at] else None,
                Share(answered[at], worded[at]),
            )
            for at, place in enumerate(places.tolist())
        ]


def report_period(month: str = "", months: int = RECENT_MONTHS) -> Period:
    """Return the whole months that end with `month`, given as YYYY-MM, or else with this one."""
    try:
        last = dt.date.fromisoformat(f"{month}-01") if month else timezone.localdate()
    except ValueError:
        last = dt.date.min
    if last.year not in YEARS:
        raise UserError("Give the month as YYYY-MM.").about("month")
    return Period.of_months(last, months)


def group_report(
    organisation: Organisation, hotel_ids: Collection[int] | None, period: Period
) -> GroupReport:
    assert period.start and period.end
    earlier = Period(month_start(period.start, -12), month_start(period.end, -11) - DAY)
    hotels = Hotel.objects.of(organisation).filter(in_hotels(hotel_ids, "pk")).order_by("pk")
    found = list(hotels.values_list("pk", "revision", "name", "is_competitor", "target_rating"))
    ids, revisions, names, is_competitor, targets = columns_of(found, 5)
    is_own = ~np.array(is_competitor, bool)
    source = HotelTotals(organisation, active_models_of(organisation), ids, revisions)
    totals, (now, before) = source.by_hotel(period), source.by_group([period, earlier])
    own_now, own_before = (cells.compress(is_own[places_of(cells)]) for cells in (now, before))
    choices, chosen = _chosen_competitors(organisation, ids, is_own)
    columns = _Columns(
        period=period,
        ids=ids,
        names=names,
        totals=totals,
        last_year=against_past(own_now, own_before, len(ids)),
        targets=targets,
        target_verdicts=_target_verdicts(totals, np.array(targets, float)),
        standings=against_competitors(now, choices, chosen),
        has_competitors=np.array([bool(choice) for choice in choices])[chosen],
    )
    changes, is_below = columns.last_year.verdicts, columns.target_verdicts == "below"
    rows = by_name(names, columns.rows).where(is_own).sorted_by(changes != "worse", ~is_below)
    reviews, pending, answered, worded = (
        int(totals[name][is_own].sum()) for name in ("reviews", "pending", "answered", "worded")
    )
    # A verdict takes months, so the fixes go back a year whatever the period.
    fixes = fixes_that_worked(organisation, month_start(period.end, -12)).filter(
        in_hotels(hotel_ids), hotel__is_competitor=False, fixed_on__lte=period.end
    )
    return GroupReport(
        period=period,
        earlier=earlier,
        hotels=rows,
        worse=rows.where(changes == "worse"),
        better=rows.where(changes == "better"),
        below_target=rows.where(is_below),
        behind=rows.where(columns.standings.verdicts == "worse"),
        has_competitors=bool(columns.has_competitors.any()),
        reviews=reviews,
        pending=pending,
        answered=Share(answered, worded),
        last_year=overall_against_past(own_now, own_before),
        problems=_top_problems(rows, totals),
        fixes=list(fixes),
    )


def _chosen_competitors(
    organisation: Organisation, ids: Sequence[int], is_own: np.ndarray
) -> tuple[list[frozenset[int]], np.ndarray]:
    """Give each own hotel the competitors chosen for it, or else all of them.

    Return the distinct sets of competitors' places, and which of them each hotel has.
    """
    places = {pk: place for place, pk in enumerate(ids)}
    seen, rivals = frozenset(np.flatnonzero(~is_own).tolist()), defaultdict(set)
    rivalries = Rivalry.objects.of(organisation).filter(competitor__is_competitor=True)
    for pk, competitor in rivalries.values_list("hotel", "competitor"):
        rivals[places.get(pk)].add(places.get(competitor))
    choices = {frozenset[int](): 0}
    chosen = np.where(is_own, choices.setdefault(seen, 1), 0)
    for place, theirs in rivals.items():
        if place is not None and is_own[place]:
            chosen[place] = choices.setdefault(seen & theirs, len(choices))
    return list(choices), chosen


def _target_verdicts(totals: np.ndarray, targets: np.ndarray) -> np.ndarray:
    _, low, high = mean_ratings(totals)
    return np.select(
        [np.isnan(targets), totals["rated"] < MIN_JUDGED, low > targets, high < targets],
        ["", "too_few", "above", "below"],
        "near",
    )


def _top_problems(rows: Rows[HotelRow], totals: np.ndarray) -> list[GroupProblem]:
    """Return the commonest problems. Of equals, that of the first hotel in the list leads."""
    guests, read = totals["problems"][rows.places], int(totals["read"][rows.places].sum())
    if not (named := np.flatnonzero(hits := guests.sum(0)).tolist()):
        return []
    first = (guests > 0).argmax(0)
    named.sort(key=lambda at: (-hits[at], first[at], -guests[first[at], at], NAMED_PROBLEMS[at]))
    return [
        GroupProblem(
            NAMED_PROBLEMS[at],
            Share(int(hits[at]), read),
            rows[guests[:, at].argmax()],
            int(guests[:, at].max()),
        )
        for at in named[:TOP_PROBLEMS]
    ]
