"""Reads ratings, and decides a column's scale."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from hotelplatform.intake.options import MAX_SCALE
from hotelplatform.intake.shapes import header_key
from hotelplatform.intake.values import parse_decimal
from mlcore.errors import UserError

SCALE_BY_HEADER = {"reviewscore": 10, "reviewerscore": 10, "stars": 5, "starrating": 5}
SCALE_BY_SITE = dict.fromkeys(("booking", "bookingcom", "agoda"), 10) | dict.fromkeys(
    ("google", "tripadvisor", "airbnb", "ctrip", "携程"), 5
)
MIN_RATINGS = 3  # Out of 10, few ratings are 5 or less; three in a row point to a scale of 5.
STRAY_SHARE = 0.05
MAX_CHARACTERS = 60
DECIMALS = 4

_WORDS = {
    word: float(number)
    for words in ("one two three four five", "一星 二星 三星 四星 五星")
    for number, word in enumerate(words.split(), start=1)
} | {"star_rating_unspecified": 0.0}
_DRAWN = re.compile("([★⭐]{1,10})(☆{0,9})")
_RATING = re.compile(
    r"[^\d<>−-]{0,20}?(?<![.,])(?P<number>\d+(?:[.,]\d+)?)\s*(?P<stars>stars?\b|星|★)?\s*"
    r"(?:(?:/|out of|of|von|sur|de|su|van)\s*(?P<scale>\d+)(?:[.,]0)?|(?P<percent>%))?"
    r"(?![-月]|[./] ?[^\W\d])\D*"  # A spreadsheet turns 4/5 into 5-Apr, and 8.5 into 08. Mai.
)


@lru_cache(maxsize=4096)
def parse_rating(value: str, column_scale: int | None) -> tuple[float, int] | None:
    """The rating and its scale. None for 0, which sites use for no rating."""
    number, own_scale = _split(value)
    if number == 0:
        return None
    scale = own_scale or column_scale
    if scale is None or not number <= scale <= MAX_SCALE:
        raise ValueError(value)
    return number, scale


def decide_scales(
    values: Mapping[str, Counter[str]], header: str, known: int | None = None
) -> dict[str, int | None]:
    """The scale of each site's bare numbers, if it has any. Raises where one is in doubt."""
    together: Counter[str] = sum(values.values(), Counter())
    bare, stated = _survey(together)
    scales = stated | {SCALE_BY_SITE.get(header_key(site), 5) for site in values}
    if known or len(values) < 2 or max([*bare, *scales]) <= 5:
        [site] = values if len(values) == 1 else [""]
        return dict.fromkeys(values, _decide(together, header, known, site))
    return {site: _decide(some, header, None, site) for site, some in values.items()}


def _decide(values: Counter[str], header: str, known: int | None, site: str) -> int | None:
    bare, stated = _survey(values)
    if not bare:
        return None

    def share_over(limit: int) -> float:
        return sum(count for number, count in bare.items() if number > limit) / bare.total()

    def ask(scales: str) -> UserError:
        whose = f" from {site[:40]}" if site else ""
        return UserError(f"Ratings in {header!r}{whose} could be {scales}. Say which with --scale.")

    if known and share_over(known) <= 0.5:
        return known
    if len(stated) == 1 and max(bare) <= min(stated):
        return stated.pop()
    if share_over(10) > 0.5:
        if max(bare) <= 50:
            raise ask("out of 20, 50 or 100")
        return 100
    named, usual = SCALE_BY_HEADER.get(header_key(header)), SCALE_BY_SITE.get(header_key(site))
    high = share_over(5) - share_over(10)
    if (
        high >= 0.5
        or (high >= 0.2 and high * bare.total() > 1.5)
        or (high and 10 in (named, usual))
    ):
        return 10
    if high < STRAY_SHARE:
        # Where the header or the site says 10, these may be complaints, or converted to 5.
        looks_like_five = bare.total() >= MIN_RATINGS and max(bare) >= 4
        if 5 in (named, usual) or (looks_like_five and 10 not in (named, usual)):
            return 5
    raise ask("out of 5 or out of 10")


def _survey(values: Counter[str]) -> tuple[Counter[float], set[int]]:
    """The numbers that state no scale, and the scales that the others state."""
    bare: Counter[float] = Counter()
    stated = set()
    for value, count in values.items():
        with suppress(ValueError):
            number, scale = _split(value)
            if scale:
                stated.add(scale)
            elif 0 < number <= MAX_SCALE:
                bare[number] += count
    return bare, stated


def _split(value: str) -> tuple[float, int | None]:
    if len(value) > MAX_CHARACTERS:
        raise ValueError(value)
    plain = unicodedata.normalize("NFKC", value).lower().replace("\ufe0f", "")
    if plain in _WORDS:
        return _WORDS[plain], 5
    if drawn := _DRAWN.fullmatch(plain):
        return float(len(drawn[1])), 5 if len(plain) <= 5 else 10
    if not (match := _RATING.fullmatch(plain)):
        raise ValueError(value)
    number = round(parse_decimal(match["number"]), DECIMALS)
    if match["scale"]:
        return number, int(match["scale"])
    return number, 100 if match["percent"] else 5 if match["stars"] and number <= 5 else None
