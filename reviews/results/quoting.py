"""Lists the clauses that an editor can judge, and finds a judged one again in a changed text."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise

from mlcore.text.segments import Span, clauses, trimmed
from reviews.identity import bare_words

# A tag, an entity or a character. Two exports of one review may differ in the first two.
_UNIT = re.compile(r"</?[A-Za-z][^<>]{0,500}>|&(?:amp;)*#?\w{2,8};|_x000D_|.", re.DOTALL)
_CLOSING = re.compile(r"[.!?。！？؟]*")


def clauses_around(words: str, found: Iterable[Span]) -> list[Span]:
    """Cut the guest's words at punctuation, and wherever the model has cut them."""
    cuts = sorted({cut for span in (*clauses(words), *found) for cut in span})
    spans = (trimmed(words, span) for span in pairwise(cuts))
    return [(start, end) for start, end in spans if any(map(str.isalnum, words[start:end]))]


def place_of(quote: str, start: int, text: str) -> Span | None:
    """Return where the quote's words are, nearest to where they were, or None if they are gone.

    Case, accents, spacing, punctuation and markup may have changed.
    """
    if text.startswith(quote, start):
        return start, start + len(quote)
    wanted = "".join(letter for letter, _ in _letters(quote))
    letters = _letters(text)
    matches = re.finditer(re.escape(wanted), "".join(letter for letter, _ in letters))
    spans = [
        (letters[match.start()][1][0], letters[match.end() - 1][1][1])
        for match in matches
        if wanted
    ]
    if not spans:
        return None
    first, last = min(spans, key=lambda span: abs(span[0] - start))
    closing = _CLOSING.match(text, last)
    return first, closing.end() if closing else last


def _letters(text: str) -> list[tuple[str, Span]]:
    return [
        (letter, unit.span())
        for unit in _UNIT.finditer(text)
        for letter in unicodedata.normalize("NFKD", bare_words(unit[0]).casefold())
        if letter.isalnum()
    ]
