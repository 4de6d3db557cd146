"""Finds the rows that are no guest's review: further headers, totals and hosts' reviews."""

import re
from collections.abc import Mapping, Sequence

from hotelplatform.intake.columns.profiles import (
    MOST,
    Column,
    columns_of,
    is_figure,
    rating_in,
    sampled,
)
from hotelplatform.intake.files.cues import has_cue
from mlcore.messages import Message

MAX_EXTRA_HEADERS = 3
ROWS_COMPARED = 30
LABEL_CHARACTERS = 60  # At most, in the first cell of a summary row.
REVIEW_CHARACTERS = 40  # A row with a longer text is a review.
SUMMARY, HOSTS = Message("Summary rows"), Message("Hosts' reviews of guests")
_HOST = "(?:host|owner|manager|property|hotel)"
_TO = r"[-_ ]?(?:to|2|of|->|→)[-_ ]?"
_GUEST = "(?:guest|traveler|traveller|renter)"
_BY_HOST = re.compile(rf"{_HOST}(?:[-_ ]review)?{_TO}{_GUEST}", re.IGNORECASE)
_BY_GUEST = re.compile(rf"{_GUEST}(?:[-_ ]review)?{_TO}{_HOST}", re.IGNORECASE)


def extra_headers(header: Sequence[str], rows: Sequence[Sequence[str]]) -> int:
    """Count the first rows that have words where the others have figures, as surveys do."""
    count = 0
    while count < len(rows) and not any(is_figure(cell.strip()) for cell in rows[count]):
        if (count := count + 1) > MAX_EXTRA_HEADERS:
            return 0
    if not count:
        return 0
    columns = columns_of(header, rows[count : count + ROWS_COMPARED])
    figures = [column.position for column in columns if column.share(is_figure) >= MOST]
    for at, row in enumerate(rows[:count]):
        cells = dict(enumerate(map(sampled, row)))
        worded = [cells[position] for position in figures if cells.get(position)]
        recurs = any(cells.get(column.position) in column.values for column in columns)
        is_heading = any(has_cue(cell, "reply", "rating", "date") or "?" in cell for cell in worded)
        if recurs or not (is_heading or len(worded) > 1 or any(cell[0] == "{" for cell in worded)):
            return at
    return count


def has_summary_label(cells: Sequence[str]) -> bool:
    first = next(filter(str.strip, cells), "")
    return len(first) <= LABEL_CHARACTERS and has_cue(first, "summary")


class OtherRows:
    def __init__(self, columns: Sequence[Column], positions: Mapping[str, Sequence[int]]) -> None:
        def at(*fields: str) -> list[int]:
            return [position for field in fields for position in positions.get(field, ())]

        self._texts, self._dates = at("text", "liked", "disliked", "title"), at("date", "stay_date")
        self._hotels, self._ratings = at("hotel"), at("rating")
        self._roles = [
            (column.position, pattern)
            for column in columns
            if column.position not in self._texts and (pattern := _mark_of_hosts(column))
        ]
        numbers = [number for position in self._ratings for number in columns[position].numbers]
        self._rates_whole = sum(bool(2 * number % 1) for number in numbers) <= 1 < len(numbers)
        self._is_dated = any(columns[position].filled >= MOST for position in self._dates)

    def kind_of(self, cells: Sequence[str]) -> str:
        """Return what the row is, or the empty string for a guest's review."""
        for position, pattern in self._roles:
            if position < len(cells) and pattern.fullmatch(cells[position].strip()):
                return HOSTS
        for position in self._dates:
            if (date := cells[position])[:1].isdecimal() and date[-2:-1].isdecimal():
                return ""
        for position in self._texts:
            if len(cells[position]) > REVIEW_CHARACTERS:
                return ""
        return SUMMARY if self._is_summary(cells) else ""

    def _is_summary(self, cells: Sequence[str]) -> bool:
        dates = [cells[position] for position in self._dates]
        if any(map(is_figure, dates)):
            return False
        if words := [cells[at] for at in self._texts if any(map(str.isalpha, cells[at]))]:
            # A guest can write "Average", but then the row has a hotel or a date too.
            has_hotel = any(cells[at].strip() for at in self._hotels)
            is_labelled = self._is_dated and has_summary_label(cells)
            if (has_hotel and not is_labelled) or not (self._is_dated or self._hotels):
                return False
            is_counted = is_labelled and re.search(r"\d", words[0])  # "12 reviews"
            return bool(is_counted) or (len(words[0].split()) <= 2 and has_cue(words[0], "summary"))
        if has_summary_label(cells) or any(has_cue(cell, "summary") for cell in dates):
            return True
        ratings = filter(None, (rating_in(cells[position]) for position in self._ratings))
        return self._is_dated and self._rates_whole and any(2 * rating[0] % 1 for rating in ratings)


def _mark_of_hosts(column: Column) -> re.Pattern[str] | None:
    """Return what a column that tells who reviewed whom says on a host's review."""
    if column.share(lambda value: _BY_HOST.fullmatch(value) or _BY_GUEST.fullmatch(value)):
        return _BY_HOST
    if column.share(re.compile(f"{_HOST}|{_GUEST}", re.IGNORECASE).fullmatch) < MOST:
        return None
    if column.says("role", "detail") and column.says("subject"):
        return re.compile(_GUEST, re.IGNORECASE)
    return re.compile("host|owner", re.IGNORECASE) if column.says("role") else None
