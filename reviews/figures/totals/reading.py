"""Gives many hotels' totals in a period, as the difference between two running totals.

A hotel that has changed since its block was written is counted from its own reviews, so the result
never depends on how current the blocks are.
"""

import datetime as dt
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Q, Value

from hotelplatform.accounts.models import Organisation
from mlcore.statistics.intervals import exact
from reviews.figures.hotel_summaries import stored_reviews_by_hotel, summary_key
from reviews.figures.scored_reviews import days_of
from reviews.figures.totals.counting import (
    CELL,
    ENTRY,
    WIDTH,
    cell_keys,
    cells_of,
    count_by_hotel,
    entries_of,
    named,
    places_of,
    summed,
)
from reviews.models import RunningTotal
from reviews.results.active_models import ActiveModels
from reviews.results.filters import Period

BLOCK_SIZE = 128  # In hotel ids. Larger blocks would be quicker to read, but slower to rewrite.
UNUSED = -1  # The place of a block's hotel that is not wanted, or has changed.


class _Block(NamedTuple):
    places: np.ndarray  # Of each of its hotels, among those that are wanted.
    through: dict[int, tuple[Any, Any]]  # By day: the totals to its month's end, and its entries.


class HotelTotals:
    """Counts the hotels with these ascending ids, whose order gives each its place."""

    def __init__(
        self,
        organisation: Organisation,
        active_models: ActiveModels,
        ids: Sequence[int],
        revisions: Sequence[int],
    ) -> None:
        self._organisation, self._active_models = organisation, active_models
        self._ids, self._revisions = np.array(ids, int), np.array(revisions, int)

    def by_hotel(self, period: Period) -> np.ndarray:
        """Return each hotel's TOTALS, of the reviews that are dated in the period."""
        before, last = _ends(period)
        blocks, totals = self._blocks("by_hotel", [period]), np.zeros((len(self._ids), WIDTH))

        def through(block: _Block, day: int) -> np.ndarray:
            stored, entries = block.through[day]
            running = unpacked(stored, float).reshape(-1, WIDTH)
            if entries is None:
                return running
            later = unpacked(entries, ENTRY)
            later = later.compress(later["day"] > day)
            return np.asarray(running - count_by_hotel(later, len(running)))

        for block in blocks:
            is_used = block.places != UNUSED
            totals[block.places[is_used]] = (through(block, last) - through(block, before))[is_used]
        for place, [entries] in self._changed(blocks, [period]):
            totals[place] = count_by_hotel(entries, 1)[0]
        return named(totals)

    def by_group(self, periods: Sequence[Period]) -> list[np.ndarray]:
        """Return the CELLs of each period, which must consist of whole months."""
        blocks = self._blocks("by_group", periods)
        parts: list[list[np.ndarray]] = [[np.zeros(0, CELL)] for _ in periods]
        for block in blocks:
            for period, cells in zip(periods, parts, strict=True):
                for day, sign in zip(_ends(period), (-1, 1), strict=True):
                    running = unpacked(block.through[day][0], CELL)
                    places = block.places[places_of(running)]
                    used = running.compress(places != UNUSED)
                    used["cell"] = cell_keys(places[places != UNUSED], used["cell"])
                    used["moments"] *= sign
                    cells.append(used)
        for place, by_period in self._changed(blocks, periods):
            for entries, cells in zip(by_period, parts, strict=True):
                entries["cell"] = cell_keys(place, entries["cell"])
                cells.append(summed(cells_of(entries)))
        found = [summed(np.frombuffer(b"".join(cells), CELL)) for cells in parts]  # type: ignore[arg-type]
        for sums in found:
            sums["moments"] = exact(sums["moments"])
        return [sums.compress(sums["moments"][:, :, 0].any(1)) for sums in found]

    def _blocks(self, column: str, periods: Sequence[Period]) -> list[_Block]:
        """Read in one query, so that no block is seen half rewritten."""
        days = {day for period in periods for day in _ends(period)}
        spans = [Q(first_day__lte=day, last_day__gte=day) for day in days]
        rows = RunningTotal.objects.filter(
            Q(*spans, _connector=Q.OR),
            block__organisation=self._organisation,
            block__key=summary_key(self._active_models),
            block__number__in=np.unique(self._ids // BLOCK_SIZE).tolist(),
        )
        entries = "entries" if not all(map(_ends_month, days)) else Value(0)
        stamps, through = {}, defaultdict[int, dict[int, tuple[Any, Any]]](dict)
        for block, revisions, first, last, totals, month in rows.values_list(
            "block", "block__revisions", "first_day", "last_day", column, entries
        ):
            stamps[block] = revisions
            for day in days:
                if first <= day <= last:
                    through[block][day] = totals, None if _ends_month(day) else month
        return [_Block(self._places(stored), through[pk]) for pk, stored in stamps.items()]

    def _places(self, stamps: bytes) -> np.ndarray:
        ids, revisions = stamps_in(stamps).T
        places = np.minimum(np.searchsorted(self._ids, ids), len(self._ids) - 1)
        is_current = (self._ids[places] == ids) & (self._revisions[places] == revisions)
        return np.where(is_current, places, UNUSED)

    def _changed(
        self, blocks: list[_Block], periods: Sequence[Period]
    ) -> Iterator[tuple[int, list[np.ndarray]]]:
        """Yield the place of each hotel that no block serves, and its entries in each period."""
        is_changed = np.ones(len(self._ids), bool)
        for block in blocks:
            is_changed[block.places[block.places != UNUSED]] = False
        places = {int(self._ids[place]): int(place) for place in np.flatnonzero(is_changed)}
        for pk, _, reviews in stored_reviews_by_hotel(
            self._organisation, self._active_models, list(places)
        ):
            yield places[pk], [entries_of(reviews.during(period)) for period in periods]


def stamps_in(stored: bytes | memoryview) -> np.ndarray:
    """Return the id and the revision of each of a block's hotels."""
    return unpacked(stored, "<i8").reshape(-1, 2)


def packed(array: np.ndarray) -> bytes:
    return zlib.compress(array.tobytes(), 1)


def unpacked(stored: bytes | memoryview, dtype: Any) -> np.ndarray:
    return np.frombuffer(zlib.decompress(stored), dtype)


def _ends(period: Period) -> tuple[int, int]:
    """Return the day before the period, and its last."""
    first, last = days_of(period)
    return first - 1, last


def _ends_month(day: int) -> bool:
    return day == dt.date.max.toordinal() or dt.date.fromordinal(day + 1).day == 1
