"""Cuts a text into the clauses that are quoted, and pools the scores of each clause's tokens.

Punctuation cuts first. Where a guest left it out, the network says where a clause starts.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from mlcore.sentiment.outputs import CLAUSE_START, LABEL_COLUMNS, PLACE_OF, SIDE, Label
from mlcore.sentiment.results import POLARITIES
from mlcore.sentiment.windows import Document
from mlcore.text.segments import HAN, Span, trimmed

# These lengths are in tokens.
SHORTEST = 2
USUAL = 16  # The longer a clause is beyond this, the fainter a sign of a new one may be.
LONGEST = 64
LOGIT_PER_TOKEN = 1 / 8
MIXED_LOGIT = -3  # A faint sign is also enough to part praise from a complaint.

_SIDES = [LABEL_COLUMNS.start + PLACE_OF[Label(SIDE, "", polarity)] for polarity in POLARITIES]
_BETWEEN_WORDS = re.compile(rf"\s|(?<=[,.、،…])[^\W\d]|[{HAN}\u3041-\u30ff\u0e01-\u0e2e]")


def scored_clauses(
    text: str, document: Document, scores: np.ndarray
) -> tuple[list[Span], np.ndarray]:
    """Return the clauses that have words, and for each a row with the logit of every label."""
    firsts, spans = [], []
    for start, end in document.clauses:
        tokens = document.tokens_in((start, end))
        if tokens.start < tokens.stop:
            cuts = sorted(_cuts(text, document, scores, tokens))
            offsets = [start, *(int(document.token_ends[cut - 1]) for cut in cuts), end]
            firsts += [tokens.start, *cuts]
            spans += [trimmed(text, span) for span in pairwise(offsets)]
    # The odds of a label in a clause are the sum of its odds at each token, as in training.
    logits = np.log(np.add.reduceat(np.exp(scores[:, LABEL_COLUMNS].clip(-30, 30)), firsts))
    has_words = [any(map(str.isalnum, text[start:end])) for start, end in spans]
    return [span for span, kept in zip(spans, has_words, strict=True) if kept], logits[has_words]


def _cuts(text: str, document: Document, scores: np.ndarray, tokens: slice) -> Iterator[int]:
    """Yield the tokens that start a new clause, in no order."""

    def best_cut(first: int, last: int, least_logit: float) -> int | None:
        logits = scores[first : last + 1, CLAUSE_START]
        for place in sorted(np.flatnonzero(logits > least_logit), key=lambda at: -logits[at]):
            if _BETWEEN_WORDS.match(text, document.token_ends[first + place - 1]):
                return first + int(place)
        return None

    waiting = [(tokens.start, tokens.stop)]
    while waiting:
        start, stop = waiting.pop()
        first, last = start + SHORTEST, min(stop - SHORTEST, start + LONGEST)
        if first > last:
            continue
        if stop - start > LONGEST + SHORTEST:
            cut = best_cut(start + USUAL // 2, last, -np.inf) or last
        else:
            cut = best_cut(first, last, -max(stop - start - USUAL, 0) * LOGIT_PER_TOKEN)
        if cut is None and (sides := scores[start:stop, _SIDES]).max(0).min() > -1:
            earlier, later = sorted(start + sides.argmax(0))
            cut = best_cut(max(first, earlier + 1), min(last, later), MIXED_LOGIT)
        if cut is not None:
            yield cut
            waiting += [(start, cut), (cut, stop)]
