"""Cuts a text into the clauses that are quoted, and pools the scores of each clause's tokens.

Punctuation cuts first. Where a guest left it out, the network says where a clause starts.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import compress, pairwise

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
    # For a few tokens at a time, lists are several times as quick as arrays.
    ends, signs = document.token_ends.tolist(), scores[:, [CLAUSE_START, *_SIDES]].T.tolist()
    firsts, spans = [], []
    for start, end in document.clauses:
        first, stop = bisect_right(ends, start), bisect_right(ends, end)
        if first < stop:
            cuts = sorted(_cuts(text, ends, signs, first, stop))
            offsets = [start, *(ends[cut - 1] for cut in cuts), end]
            firsts += [first, *cuts]
            spans += [trimmed(text, span) for span in pairwise(offsets)]
    # The odds of a label in a clause are the sum of its odds at each token, as in training.
    logits = np.log(np.add.reduceat(np.exp(scores[:, LABEL_COLUMNS].clip(-30, 30)), firsts))
    has_words = [any(map(str.isalnum, text[start:end])) for start, end in spans]
    return list(compress(spans, has_words)), logits[has_words]


def _cuts(
    text: str, token_ends: list[int], signs: list[list[float]], start: int, stop: int
) -> Iterator[int]:
    """Yield the tokens between `start` and `stop` that start a new clause, in no order."""
    start_logits, *sides = signs

    def best_cut(first: int, last: int, least_logit: float) -> int | None:
        cuts = [
            token
            for token in range(first, last + 1)
            if start_logits[token] > least_logit
            and _BETWEEN_WORDS.match(text, token_ends[token - 1])
        ]
        return max(cuts, key=start_logits.__getitem__, default=None)

    waiting = [(start, stop)]
    while waiting:
        start, stop = waiting.pop()
        first, last = start + SHORTEST, min(stop - SHORTEST, start + LONGEST)
        if first > last:
            continue
        if stop - start > LONGEST + SHORTEST:
            cut: int | None = best_cut(start + USUAL // 2, last, -np.inf) or last
        else:
            cut = best_cut(first, last, -max(stop - start - USUAL, 0) * LOGIT_PER_TOKEN)
        if cut is None and min(peaks := [max(side[start:stop]) for side in sides]) > -1:
            earlier, later = sorted(
                side.index(peak, start) for side, peak in zip(sides, peaks, strict=True)
            )
            cut = best_cut(max(first, earlier + 1), min(last, later), MIXED_LOGIT)
        if cut is not None:
            yield cut
            waiting += [(start, cut), (cut, stop)]
