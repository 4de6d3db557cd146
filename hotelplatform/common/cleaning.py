"""Cleans the texts, names and ids that users give, in files, forms and the API alike."""

import re
import unicodedata

from mlcore.errors import UserError
from mlcore.text.markup import without_markup

_ID_AS_NUMBER = re.compile(
    r"(\d+(?=\.0)|[1-9]\d{0,2}(?:(?:[, ']\d{3})+|(?:\.\d{3}){2,}))(?:\.00?)?"
)


def clean_text(value: str) -> str:
    """Return prose as it was typed, without a site's HTML or Excel's code for a line end."""
    return clean_lines(without_markup(value))


def clean_lines(value: str) -> str:
    """Use one kind of line end, and remove NUL, which Postgres refuses."""
    return value.replace("\x00", "").replace("\r\n", "\n").replace("\r", "\n").strip()


def clean_name(value: str) -> str:
    whole = value.encode("utf-8", "replace").decode()  # A file's name can hold half a character.
    return unicodedata.normalize("NFC", " ".join(clean_lines(whole).split()))


def limited(value: str, what: str, limit: int) -> str:
    if len(value) > limit:
        raise UserError(
            "The {what} has {count:,} characters; the limit is {limit:,}.",
            what=what,
            count=len(value),
            limit=limit,
        )
    return value


def required_name(value: str, what: str, limit: int) -> str:
    if not (name := clean_name(value)):
        raise UserError("The {what} is missing.", what=what)
    return limited(name, what, limit)


def clean_id(value: str) -> str:
    """Undo the formatting of an id as a number, such as 11.0 from pandas or 1,234 from Excel."""
    name = clean_name(value)
    number = _ID_AS_NUMBER.fullmatch(name)
    return re.sub(r"\D", "", number[1]) if number else name
