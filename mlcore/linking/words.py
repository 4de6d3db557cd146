"""Cuts text into words, so that the spellings of one name come out alike."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from mlcore.text.script import SIMPLIFIED
from mlcore.text.segments import HAN

Phrase = tuple[str, ...]

_LETTER = rf"[^\W_{HAN}]"
# Punctuation is a word too, so that no name runs across it. A hyphen inside a name is not.
_WORD = re.compile(
    rf"(?i:st|mt)\.|{_LETTER}+(?:['’`]{_LETTER}+)*|(?<!{_LETTER})-|-(?!{_LETTER})|[^\s-]|\n"
)
_SPELLINGS = {
    "&": "and",
    "ave": "avenue",
    "center": "centre",
    "centers": "centres",
    "harbor": "harbour",
    "mt": "mount",
    "rd": "road",
    "saint": "st",
    "sq": "square",
    "stn": "station",
    "street": "st",
    "theater": "theatre",
    "theaters": "theatres",
    "\n": ".",
}
is_chinese = re.compile(f"[{HAN}]").match


class Words(NamedTuple):
    written: Phrase
    keys: Phrase


def split(text: str) -> Words:
    """Split a text into words, each Chinese character being one."""
    written = tuple(_WORD.findall(unicodedata.normalize("NFKC", text)))
    return Words(written, tuple(map(_key, written)))


def phrase_of(name: str) -> Phrase:
    return split(name).keys


def phrases(listed: str) -> frozenset[Phrase]:
    """Parse a list of phrases that are separated by commas."""
    return frozenset(filter(None, (phrase_of(name.strip()) for name in listed.split(","))))


def is_possessive(written: str) -> bool:
    return written.endswith(("'s", "’s", "'S", "’S"))


@lru_cache(maxsize=50_000)
def _key(written: str) -> str:
    letters = unicodedata.normalize("NFKD", written.casefold().translate(SIMPLIFIED))
    key = "".join(filter(str.isalnum, letters)) or written
    return _SPELLINGS.get(key, key)
