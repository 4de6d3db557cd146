"""Reads dates. Whether 3/4/2024 is in March or April is decided for its whole column."""

import datetime as dt
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from mlcore.errors import UserError

DAY_FIRST, MONTH_FIRST = DATE_ORDERS = ("day-first", "month-first")
YEARS = range(1990, 2100)
MAX_CHARACTERS = 60

_YEAR_FIRST = re.compile(r"(\d{4})\s?[-/.年]\s?(\d{1,2})(?:\s?[-/.月]\s?(\d{1,2})(?!\d)|月?$)")
_COMPACT = re.compile(r"(\d{4})(\d{2})(\d{2})$")
_YEAR_LAST = re.compile(r"(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d{2})(?!\d)")
_EXCEL_DAYS = re.compile(r"(\d{5})(?:[.,]\d+)?$")
_EXCEL_EPOCH = dt.date(1899, 12, 30)
_MONTH_NAME = re.compile(r"[^\W\d_]{3}")
_LEAD = re.compile(r"^\D+(?=\d+[-/.年]\d)|^\D+:")
_WHOLE_YEAR = re.compile(r"\d{4}|^\d{1,2}[- ]\D+[- ]\d{2}$")  # In "May 12", 12 is no year.


@dataclass(frozen=True)
class Date:
    day: dt.date
    is_month: bool = False  # The source gave no day; `day` is the month's first.


def decide_order(values: Iterable[str], header: str, given: str | None) -> str:
    if given:
        return given
    orders, example = set(), None
    for value in values:
        if match := _YEAR_LAST.match(_bare(value)):
            first, second = int(match[1]), int(match[2])
            if first != second:
                example = value
            if min(first, second) <= 12 < max(first, second) <= 31:
                orders.add(DAY_FIRST if first > second else MONTH_FIRST)
    if example and len(orders) != 1:
        raise UserError(
            f"Dates in {header!r}, such as {example[:20]!r}, could have the day or the month "
            f"first. Say which with --date-order {' or '.join(DATE_ORDERS)}."
        )
    return orders.pop() if orders else DAY_FIRST


@lru_cache(maxsize=8192)
def parse_date(value: str, order: str) -> Date:
    """The date as written: a time and its zone are dropped, never applied."""
    if len(value) > MAX_CHARACTERS:
        raise ValueError(value)
    date = _read(_bare(value), order)
    if date.day.year not in YEARS:
        raise ValueError(value)
    return date


def _bare(value: str) -> str:
    """Without a label, or the words before a date in figures."""
    return _LEAD.sub("", unicodedata.normalize("NFKC", value[:MAX_CHARACTERS])).strip()


def _read(value: str, order: str) -> Date:
    if match := _YEAR_FIRST.match(value) or _COMPACT.match(value):
        return Date(dt.date(int(match[1]), int(match[2]), int(match[3] or 1)), not match[3])
    if match := _YEAR_LAST.match(value):
        first, second, year = map(int, match.groups())
        day, month = (first, second) if order == DAY_FIRST else (second, first)
        if year < 100:
            year += 1900 if year >= 70 else 2000
        return Date(dt.date(year, month, day))
    if match := _EXCEL_DAYS.match(value):
        return Date(_EXCEL_EPOCH + dt.timedelta(days=int(match[1])))
    in_words = _MONTH_NAME.search(value) and _WHOLE_YEAR.search(value)
    if in_words and (found := _word_parser().get_date_data(value)).date_obj:
        return Date(found.date_obj.date(), found.period == "month")
    raise ValueError(value)


@cache
def _word_parser() -> Any:
    from dateparser.date import DateDataParser  # Slow to import, and most files do not need it.

    return DateDataParser(
        languages=["en", "de", "fr", "es", "it", "pt", "nl"],
        settings={
            "PARSERS": ["absolute-time"],
            "REQUIRE_PARTS": ["month", "year"],
            "PREFER_DAY_OF_MONTH": "first",
        },
    )
