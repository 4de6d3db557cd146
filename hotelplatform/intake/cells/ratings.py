"""Reads what one cell or header says of a rating, and knows the review sites' scales."""

import re
import unicodedata

from hotelplatform.intake.cells.values import parse_decimal
from hotelplatform.intake.files.cues import header_key

MAX_CHARACTERS = 60

_SCALE_BY_SITE = {
    **dict.fromkeys(("booking", "agoda", "hostelworld", "zoover"), 10),
    **dict.fromkeys(("google", "tripadvisor", "airbnb", "ctrip", "携程", "yelp", "trustpilot"), 5),
    **dict.fromkeys(("美团", "大众点评", "去哪儿", "飞猪", "楽天", "じゃらん"), 5),
    "holidaycheck": 6,
}
_SITES_OF_SEVERAL_SCALES = ("expedia", "hotelscom", "tripcom", "vrbo", "facebook")
_WORDS = {
    word: float(number)
    for words in ("one two three four five", "一星 二星 三星 四星 五星")
    for number, word in enumerate(words.split(), start=1)
}
_DRAWN = re.compile("([★⭐]{1,10})(☆{0,9})")
_BUBBLES = re.compile(r"(?:ui_bubble_rating )?bubble_([1-5][05])")
_DOUBLED = re.compile(r"(?<![\d.,])(\d+(?:[.,]\d+)?)\s+\1(?![\d.,])")  # Once for screen readers.
_OUT_OF = "/|out of|of|von|sur|de|su|van|av|из|z"
# In any other language, it is the one word before a usual scale, unless that word makes a range.
_ANY_OUT_OF = r"(?<= )(?!(?:to|or|and|bis|à|a|x|tot|till?|do|до) )[^\W\d]{1,6}(?= (?:5|10|100)$)"
_RATING = re.compile(
    r"(?!#)"  # A spreadsheet's error, such as #DIV/0!, is no rating of 0.
    r"[^\d<>−-]{0,20}?(?<![.,])(?P<number>\d+(?:[.,]\d+)?)\s*(?P<stars>stars?\b|星|★)?\s*"
    rf"(?:(?:{_OUT_OF}|{_ANY_OUT_OF})\s*(?P<scale>\d+)(?:[.,]0)?|(?P<percent>%))?"
    r"(?![-月]|[./] ?[^\W\d])\D*"  # A spreadsheet turns 4/5 into 5-Apr, and 8.5 into 08. Mai.
)
_TIME_OR_COUNT = re.compile(
    r"\b(?:ago|vor|il y a|hace|há|atrás|fa|geleden|temu|před|sedan|siden|sitten|önce|lalu|trước"
    r"|назад|тому|πριν|قبل|منذ)\b|[前전晚泊박]"
    r"|\d ?(?:(?:minute|hour|day|night|week|month|year|review|photo|vote|guest|adult)s?"
    r"|nächte|nuits?|noches?|noites?|notti)\b"
)
_RANGE = re.compile(
    r"(?:(?<![\d.])[01] ?(?:-|–|~|〜|to|bis|à|a|до|至|到) ?|(?:/|out of|von|sur|из|满分|max\.?) ?)"
    r"(5|6|7|10|20|100)(?![\d/])|(?<!\d)(5|10|100) ?(?:点満点|分制|점 ?만점|段階)"
)


def split_rating(value: str) -> tuple[float, int | None]:
    """Return the number, and the scale if the cell states one."""
    if len(value) > MAX_CHARACTERS:
        raise ValueError(value)
    plain = unicodedata.normalize("NFKC", value).lower().replace("\ufe0f", "")
    if plain == "star_rating_unspecified":
        return 0, None
    if plain in _WORDS:
        return _WORDS[plain], 5
    if drawn := _DRAWN.fullmatch(plain):
        return float(len(drawn[1])), 5 if len(plain) <= 5 else 10
    if bubbles := _BUBBLES.fullmatch(plain):
        return int(bubbles[1]) / 10, 5
    if not (match := _RATING.fullmatch(_DOUBLED.sub(r"\1", plain))):
        raise ValueError(value)
    number = parse_decimal(match["number"])
    if match["scale"]:
        return number, int(match["scale"])
    if _TIME_OR_COUNT.search(plain):
        raise ValueError(value)
    return number, 100 if match["percent"] else 5 if match["stars"] and number <= 5 else None


def scale_in_header(header: str) -> int | None:
    """Read the likes of "Score (1-10)" and "Rating out of 5"."""
    words = unicodedata.normalize("NFKC", header[:300]).lower().replace("_", " ")
    # A table made from JSON numbers a list's items as in "scores/5".
    match = None if re.fullmatch(r"\w+(/\w+){2,}", words) else _RANGE.search(words)
    return int(match[1] or match[2]) if match else None


def scale_of_site(site: str) -> int | None:
    key = header_key(site)
    return next((scale for name, scale in _SCALE_BY_SITE.items() if key.startswith(name)), None)


def is_site(value: str) -> bool:
    is_known = scale_of_site(value) or header_key(value).startswith(_SITES_OF_SEVERAL_SCALES)
    return bool(is_known) and len(value) <= 30
