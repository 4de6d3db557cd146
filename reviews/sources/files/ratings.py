"""Reads ratings, and decides a column's scale."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache

from hotelplatform.intake.cells.ratings import scale_of_site, split_rating
from hotelplatform.intake.columns.options import MAX_SCALE
from hotelplatform.intake.files.cues import header_key
from mlcore.errors import UserError
from mlcore.messages import Message

SCALE_BY_HEADER = {"reviewscore": 10, "reviewerscore": 10, "stars": 5, "starrating": 5}
MIN_RATINGS = 3  # Out of 10, few ratings are 5 or less; three in a row point to a scale of 5.
STRAY_SHARE = 0.05
SURE_RATINGS = 20  # So many, and none above 5, are out of 5 whatever came before.
DECIMALS = 4

EarlierScale = Callable[[str], int | None]  # Of a site's ratings, in the hotel's earlier imports.


@lru_cache(maxsize=4096)
def parse_rating(
    value: str, column_scale: int | None, *, counts_zero: bool = False
) -> tuple[float, int] | None:
    """Return the rating and its scale. Sites write a bare 0 for no rating, but 0/10 is one."""
    number, own_scale = split_rating(value)
    if number == 0 and not (own_scale or counts_zero):
        return None
    scale = own_scale or column_scale
    if scale is None or not number <= scale <= MAX_SCALE:
        raise ValueError(value)
    return round(number, DECIMALS), scale


def decide_scales(
    values: Mapping[str, Counter[str]], header: str, known: int | None, earlier: EarlierScale
) -> dict[str, int | None]:
    """Return the scale of each site's bare numbers, if any. Raise UserError if it is in doubt."""
    together: Counter[str] = sum(values.values(), Counter())
    bare, stated = _inspect(together)
    scales = stated | {scale_of_site(site) or earlier(site) or 5 for site in values}
    if known or len(values) < 2 or max([*bare, *scales]) <= 5:
        [site] = values if len(values) == 1 else [""]
        return dict.fromkeys(values, _decide(together, header, known, site, earlier(site)))
    return {
        site: _decide(counts, header, None, site, earlier(site)) for site, counts in values.items()
    }


def scale_of_values(
    values: Counter[str], header: str, known: int | None, earlier: int | None
) -> int | None:
    """Return one scale for some values, whether or not they state it."""
    return _decide(values, header, known, "", earlier) or max(_inspect(values)[1], default=None)


def _decide(
    values: Counter[str], header: str, known: int | None, site: str, earlier: int | None
) -> int | None:
    bare, stated = _inspect(values)
    if not bare:
        return None

    def share_over(limit: int) -> float:
        return sum(count for number, count in bare.items() if number > limit) / bare.total()

    def ask(scales: Message) -> UserError:
        ratings = Message("Ratings in {header!r}", header=header)
        if site:
            ratings = Message("Ratings in {header!r} from {site}", header=header, site=site[:40])
        return UserError(
            "{ratings} could be {scales}. Say which with {option}.",
            ratings=ratings,
            scales=scales,
            option="--scale",
        )

    if known and share_over(known) <= 0.5:
        return known
    if len(stated) == 1 and max(bare) <= min(stated):
        return stated.pop()
    if earlier and share_over(earlier) < STRAY_SHARE:
        is_plainly_lower = max(bare) <= 5 and bare.total() >= SURE_RATINGS
        if not (is_plainly_lower or max(bare) <= 10 < earlier):
            return earlier
    if share_over(10) > 0.5:
        if max(bare) <= 50:
            raise ask(Message("out of 20, 50 or 100"))
        return 100
    named, usual = SCALE_BY_HEADER.get(header_key(header)), scale_of_site(site)
    if usual == 6 and not share_over(usual):
        return usual
    high = share_over(5) - share_over(10)
    if high >= 0.5 and max(bare) <= 7 and 10 not in (named, usual) and bare.total() >= 10:
        raise ask(Message("out of {scale} or out of 10", scale=math.ceil(max(bare))))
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
    raise ask(Message("out of {scale} or out of 10", scale=5))


def _inspect(values: Counter[str]) -> tuple[Counter[float], set[int]]:
    """Return the numbers that state no scale, and the scales that the others state."""
    bare: Counter[float] = Counter()
    stated = set()
    for value, count in values.items():
        with suppress(ValueError):
            number, scale = split_rating(value)
            if scale:
                stated.add(scale)
            elif 0 < number <= MAX_SCALE:
                bare[number] += count
    return bare, stated
