"""Cuts reviews into passages: runs of clauses that are short enough to label exactly."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mlcore.sentiment.build.labelling.sources import Review
from mlcore.text.guest_words import guest_words
from mlcore.text.segments import Span, clauses, trimmed

LONG_CLAUSE = 90
LONGEST_CLAUSE = 260
SHORTEST_PIECE = 20
STOCK_PHRASE_BYTES = 20  # Guests write "great location" independently of each other.
# A capital after a small letter is all that is left of a sentence's end in some sources.
_PAUSES = (re.compile(r"[,،、؛؟] ?| - |\.{2,}"), re.compile(r"(?<=[a-z]) +(?=[A-Z][a-z])"))


@dataclass(frozen=True)
class Passage:
    digest: str
    source: str
    language: str
    stratum: str
    spans: tuple[Span, ...]
    texts: tuple[str, ...]


class Taken:
    """Remembers what has been drawn, so that no text is drawn twice, in any split."""

    def __init__(self, passages: Iterable[Passage] = ()) -> None:
        self.spans: dict[str, list[Span]] = defaultdict(list)
        self.wordings: set[str] = set()
        for passage in passages:
            self.add(passage)

    def is_new(self, passage: Passage) -> bool:
        start, end = _extent(passage)
        overlaps = any(
            first < end and start < last for first, last in self.spans.get(passage.digest, [])
        )
        return not overlaps and self.wordings.isdisjoint(_wordings(passage))

    def add(self, passage: Passage) -> None:
        self.spans[passage.digest].append(_extent(passage))
        self.wordings |= _wordings(passage)


def _extent(passage: Passage) -> Span:
    return passage.spans[0][0], passage.spans[-1][1]


def _wordings(passage: Passage) -> set[str]:
    letters = [re.sub(r"\W", "", text.lower()) for text in passage.texts]
    return {
        "".join(letters),
        *(text for text in letters if len(text.encode()) >= STOCK_PHRASE_BYTES),
    }


def passage_at(review: Review, offset: int, stratum: str) -> Passage | None:
    """Return the clause at the offset with its neighbours, if they are fit to label."""
    words = guest_words(review.text)
    spans = short_clauses(words)
    middle = next((index for index, (_, end) in enumerate(spans) if offset < end), None)
    if middle is None:
        return None
    size = 5 if review.language == "zh" else 3
    first = max(0, min(middle - size // 2, len(spans) - size))
    chosen = tuple(spans[first : first + size])
    texts = tuple(words[start:end] for start, end in chosen)
    is_as_written = texts == tuple(review.text[start:end] for start, end in chosen)
    if not is_as_written or max(map(len, texts)) > LONGEST_CLAUSE:
        return None
    return Passage(review.digest, review.source, review.language, stratum, chosen, texts)


def short_clauses(text: str) -> list[Span]:
    pieces = (trimmed(text, piece) for clause in clauses(text) for piece in _pieces(text, *clause))
    return [(start, end) for start, end in pieces if any(map(str.isalpha, text[start:end]))]


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    """Halve a long clause at the pause nearest its middle."""
    for pause in _PAUSES if end - start > LONG_CLAUSE else ():
        matches = pause.finditer(text, start + SHORTEST_PIECE, end - SHORTEST_PIECE)
        if cuts := [match.end() for match in matches]:
            cut = min(cuts, key=lambda offset: abs(2 * offset - start - end))
            yield from _pieces(text, start, cut)
            yield from _pieces(text, cut, end)
            return
    yield start, end
