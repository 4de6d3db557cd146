"""Tells what a header's words suggest. A cue is a named list of word stems in cues.toml."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

LONG_STEM = 5
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)|(?<=[A-Z])(?=[A-Z][a-z])")
_UNMARKED = str.maketrans("łıđøæ", "lidoa")
UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


def has_cue(text: str, *cues: str) -> bool:
    words = _words(text[:300])
    return any(_pattern(cue).search(words) for cue in cues)


def word_count(header: str) -> int:
    return len(_words(header[:300]).split())


@lru_cache(maxsize=4096)
def _words(text: str) -> str:
    return " ".join(re.split(r"[\W_]+", _folded(_WORD_BREAK.sub(" ", text))))


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    bare = "".join(letter for letter in letters if not unicodedata.category(letter).startswith("M"))
    return unicodedata.normalize("NFC", bare).translate(_UNMARKED)


@cache
def _stems() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("cues.toml").read_text("utf-8"))


@cache
def _pattern(cue: str) -> re.Pattern[str]:
    return re.compile("|".join(map(_expression, _folded(_stems()[cue]).split())))


def _expression(stem: str) -> str:
    letters = stem.strip("*=").replace("_", " ")
    if stem.endswith("*"):
        return rf"\b{letters}"
    if stem.startswith("*"):
        return rf"{letters}\b"
    is_anywhere = stem[0] != "=" and (len(stem) >= LONG_STEM or UNSPACED.match(stem))
    return letters if is_anywhere else rf"\b{letters}s?\b"


def header_key(header: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", header[:200])).casefold()
