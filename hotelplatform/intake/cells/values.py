"""Reads single cells. A parser raises ValueError for a value that it cannot read."""

import re
import unicodedata

from hotelplatform.common.cleaning import clean_id, limited
from mlcore.errors import UserError

_NO_VALUE = {"", "-", "n/a", "#n/a", "na", "nan", "none", "null"}
_SIGN = r"(?:[A-Z]{0,2}\$|[A-Z]{3}|[€£¥₩₹฿元円]|kr\.?|zł)"
# Only at the ends: taken from the middle, it would turn 12€50 into 1250.
_CURRENCY = re.compile(rf"^(?:{_SIGN} ?){{1,2}}|(?: ?{_SIGN}){{1,2}}$")
_NUMBER_FORMS = (  # The pattern, its thousands marks and its decimal mark.
    (re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?"), ",", "."),
    (re.compile(r"-?\d+(\.\d+)?"), "", "."),
    (re.compile(r"-?\d+,\d+"), "", ","),
    (re.compile(r"-?[1-9]\d{0,2}(\.\d{3})+(,\d+)?"), ".", ","),
)
POINT_AND_THREE_DIGITS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
# With neither a decimal mark nor a plus, the likes of 1e17 may be a hexadecimal id.
_ROUNDED_ID = re.compile(r"\d(?:[.,]\d+[Ee]\+?|[Ee]\+)\d+")
_MAX_NUMBER = 1e12
_BOOLEANS = dict.fromkeys(
    ("t", "true", "yes", "y", "1", "是", "wahr", "vrai"), True
) | dict.fromkeys(("f", "false", "no", "n", "0", "否", "falsch", "faux"), False)


def is_blank(value: str) -> bool:
    return value.strip().lower() in _NO_VALUE


def is_rounded_id(value: str) -> bool:
    """Tell whether a spreadsheet has turned a long id into the likes of 8.88087E+17."""
    return bool(_ROUNDED_ID.fullmatch(value))


def whole_id(value: str, limit: int) -> str:
    if is_rounded_id(value):
        raise UserError("A spreadsheet has rounded its id to {value}.", value=value[:20])
    return limited(clean_id(value), "id", limit)


def parse_decimal(value: str) -> float:
    """Read a small number, such as a latitude, in which a comma can only be the decimal mark."""
    plain = unicodedata.normalize("NFKC", value).replace(",", ".").replace("−", "-")
    if not abs(number := float(plain)) < _MAX_NUMBER:
        raise ValueError(value)
    return number


def parse_amount(value: str) -> float:
    """Read a price or a count, perhaps with a currency and marks between the thousands."""
    digits = re.sub(r"[\s'’]", "", _CURRENCY.sub("", unicodedata.normalize("NFKC", value)))
    if POINT_AND_THREE_DIGITS.fullmatch(digits):  # Such as 1.250 € or 1.125 nights.
        digits = digits.replace(".", "")
    for form, thousands, decimal in _NUMBER_FORMS:
        if form.fullmatch(digits):
            number = float(digits.replace(thousands, "").replace(decimal, "."))
            if 0 <= number < _MAX_NUMBER:
                return round(number, 6)
    raise ValueError(value)


def parse_boolean(value: str) -> bool:
    if value.lower() not in _BOOLEANS:
        raise ValueError(value)
    return _BOOLEANS[value.lower()]
