"""Reduces reviews and terms to the same tokens: words, numbers, Han characters and marks."""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache

from mlcore.text.script import SIMPLIFIED
from mlcore.text.segments import HAN, Span, clauses, trimmed

STOP = "."  # Stands for any mark that ends a sentence, and for the end of a clause.
COMMA = ","


def _folding() -> dict[int, str]:
    """A table and not NFKC, which takes quadratic time on a run of combining marks."""
    table = dict(SIMPLIFIED)
    for code in (*range(0xE0, 0x180), *range(0xFF01, 0xFF5F)):  # Accented and full-width letters.
        table[code] = unicodedata.normalize("NFKD", chr(code))[0]
    table |= dict.fromkeys((*range(0x300, 0x370), 0xAD, 0x200B, 0xFEFF), "")
    for marks, plain in (("’‘ʼ´`＇", "'"), ("。！？；!?;…~～", STOP), ("–—:：()（）", COMMA)):
        table |= dict.fromkeys(map(ord, marks), plain)
    return table


_FOLDING = _folding()
# The first two are ’t and ’s from UTF-8 misread as GBK, as in some review exports, once folded.
_SPELLINGS = (
    ("钬檛", "t"),
    ("钬檚", "s"),
    ("'ll", " will"),
    ("'", ""),
    ("n t ", "nt "),
    (" - ", COMMA),
    ("--", COMMA),
)
_AUXILIARIES = "is are was were do does did has have had could would should must need"
_CONTRACTIONS = {f"{verb}nt": (verb, "not") for verb in _AUXILIARIES.split()} | {
    "cant": ("can", "not"),
    "cannot": ("can", "not"),
    "wont": ("will", "not"),
}
_TOKEN = re.compile(rf"[^\W\d_{HAN}]+|\d+|[^\s\"“”「」_‐‑-]")


def tokenize(text: str) -> list[str]:
    """Hyphens and quotes vanish, so "check-in" is "check in", and "didn't" is "did not"."""
    text = text.casefold().translate(_FOLDING)
    for written, plain in _SPELLINGS:
        text = text.replace(written, plain)
    tokens: list[str] = _TOKEN.findall(text)
    if _CONTRACTIONS.keys().isdisjoint(tokens):
        return tokens
    return [word for token in tokens for word in _CONTRACTIONS.get(token, (token,))]


def is_han(token: str) -> bool:
    return "\u3400" <= token <= "\u9fff"


@dataclass(frozen=True)
class Tokenized:
    tokens: list[str]  # Each clause ends with STOP.
    firsts: list[int]  # The index of each clause's first token.
    spans: list[Span]

    def clause_of(self, token: int) -> Span:
        return self.spans[bisect_right(self.firsts, token) - 1]


@lru_cache(maxsize=1)  # Topics and urgent matters are asked of the same text in turn.
def read(text: str) -> Tokenized:
    reading = Tokenized([], [], [])
    for clause in clauses(text):
        start, end = trimmed(text, clause)
        tokens = tokenize(text[start:end])
        while tokens and tokens[-1] in (STOP, COMMA):
            tokens.pop()
        if tokens:
            reading.firsts.append(len(reading.tokens))
            reading.spans.append((start, end))
            reading.tokens.extend((*tokens, STOP))
    return reading
