"""Cuts text into sentences and clauses, as (start, end) offsets that cover all of it."""

import re
from collections.abc import Sequence
from itertools import pairwise

Span = tuple[int, int]

HAN = "\u3400-\u9fff"
_SENTENCE_END = (
    r"[。！？\n]+"
    r"|[!?؟]+"
    r"|(?=\.)(?<!\bMr)(?<!\bMs)(?<!\bMrs)(?<!\bDr)(?<!\bSt)(?<!\b[a-z]\.[a-z])"
    rf"(?<!\.)\.+(?=\s|[{HAN}]|(?<=[a-z]{{2}}\.)[A-Z][a-z])"
)
_CLAUSE_END = (
    rf"{_SENTENCE_END}"
    r"|[，；;؛]+"
    rf"|(?<=[{HAN}])[, ]+(?=[{HAN}])"
    r"|\s(?=(?:but|however|although|though|except|aber|mais|pero)\b)"
    r"(?<![Aa]nything\s)(?<![Nn]othing\s)(?<![Ee]verything\s)"  # "Anything but" is one thought.
    r"|(?<!不)(?=但是|不过|可是)"
)
_SENTENCES = re.compile(_SENTENCE_END)
_CLAUSES = re.compile(_CLAUSE_END)


def blank(match: re.Match[str]) -> str:
    """Return white space of the match's length, which ends the sentence before it."""
    return "\n".ljust(len(match[0]))


def _cut(pattern: re.Pattern[str], text: str) -> list[Span]:
    return list(pairwise(sorted({0, len(text), *(end.end() for end in pattern.finditer(text))})))


def sentences(text: str) -> list[Span]:
    return _cut(_SENTENCES, text)


def clauses(text: str) -> list[Span]:
    """Cut at sentence ends and at "but". Chinese is also cut at commas and spaces."""
    return _cut(_CLAUSES, text)


def trimmed(text: str, span: Span) -> Span:
    """Narrow a clause to its quote, without the spaces around it or the comma that ends it."""
    clause = text[span[0] : span[1]]
    start = span[1] - len(clause.lstrip())
    return start, start + len(clause.strip().rstrip("，,；;؛،、").rstrip())


def most_overlapping(spans: Sequence[Span], span: Span) -> int:
    """Return the index of the one of `spans` that shares the most characters with `span`."""
    shared = [min(end, span[1]) - max(start, span[0]) for start, end in spans]
    return shared.index(max(shared))
