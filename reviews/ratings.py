"""Reads ratings, and decides a column's scale."""

import re
import unicodedata
from collections import Counter
from contextlib import suppress

from hotelplatform.intake.table import header_key
from hotelplatform.intake.values import parse_decimal
from mlcore.errors import UserError

SCALE_BY_HEADER = {"reviewscore": 10, "reviewerscore": 10, "stars": 5, "starrating": 5}
SCALES = (5, 10, 100)
MIN_RATINGS = 3  # Out of 10, few ratings are 5 or less; three in a row point to a scale of 5.
STRAY_SHARE = 0.05
MAX_CHARACTERS = 60
DECIMALS = 4

_WORDS = {"one": 1.0, "two": 2.0, "three": 3.0, "four": 4.0, "five": 5.0}
_RATING = re.compile(r"(\d+(?:[.,]\d+)?)\s*(?:(?:/|out of|of)\s*(\d+)(?:[.,]0)?|(%))?\D*")


def parse_rating(value: str, column_scale: int | None) -> tuple[float, int] | None:
    """The rating and its scale. None for 0, which sites use for no rating."""
    number, own_scale = _split(value)
    if number == 0:
        return None
    scale = own_scale or column_scale
    if scale is None or not number <= scale <= SCALES[-1]:
        raise ValueError(value)
    return number, scale


def decide_scale(values: Counter[str], header: str) -> int | None:
    """The scale of the column's bare numbers, if it has any. Raises where it is in doubt."""
    bare: Counter[float] = Counter()
    stated = set()
    for value, count in values.items():
        with suppress(ValueError):
            number, scale = _split(value)
            if scale:
                stated.add(scale)
            elif 0 < number <= SCALES[-1]:
                bare[number] += count
    if not bare:
        return None
    if len(stated) == 1 and max(bare) <= min(stated):
        return stated.pop()
    if known := SCALE_BY_HEADER.get(header_key(header)):
        return known

    def share_over(limit: int) -> float:
        return sum(count for number, count in bare.items() if number > limit) / bare.total()

    if share_over(10) > 0.5:
        return 100
    if share_over(5) - share_over(10) >= 0.5:
        return 10
    if share_over(5) - share_over(10) < STRAY_SHARE and bare.total() >= MIN_RATINGS:
        return 5
    raise UserError(
        f"Ratings in {header!r} could be out of 5 or out of 10. Say which with --scale."
    )


def _split(value: str) -> tuple[float, int | None]:
    plain = unicodedata.normalize("NFKC", value).lower()
    if plain in _WORDS:
        return _WORDS[plain], 5
    if len(plain) > MAX_CHARACTERS or not (match := _RATING.fullmatch(plain)):
        raise ValueError(value)
    return round(parse_decimal(match[1]), DECIMALS), 100 if match[3] else int(match[2]) if match[
        2
    ] else None
