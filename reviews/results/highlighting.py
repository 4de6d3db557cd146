"""Cuts a review's text into plain and marked pieces. Templates escape each piece."""

import re
from itertools import islice, pairwise
from typing import Any

from reviews.models import TEXT_FIELDS, Review
from reviews.results.queries import Pick

KINDS = ("match", "urgent", "negative", "positive")  # Where marks overlap, the first wins.
MOST_MATCHES = 50

Mark = tuple[int, int, str]
Piece = tuple[str, str]  # Its text, and its kind of mark or "".


def marked_parts(
    review: Review, result: dict[str, Any], pick: Pick
) -> list[tuple[str, list[Piece]]]:
    """Each of TEXT_FIELDS that it has, with the clauses that `pick` is about marked."""
    kinds = [""] * len(result["text"])
    for start, end, kind in sorted(_marks(result, pick), key=lambda mark: -KINDS.index(mark[2])):
        kinds[start:end] = [kind] * (end - start)
    parts, offset = [], 0
    for name in TEXT_FIELDS:
        if text := getattr(review, name):
            own = kinds[offset : offset + len(text)]
            cuts = [0, *(at for at in range(1, len(text)) if own[at] != own[at - 1]), len(text)]
            parts.append((name, [(text[start:end], own[start]) for start, end in pairwise(cuts)]))
            offset += len(text) + 1
    return parts


def _marks(result: dict[str, Any], pick: Pick) -> list[Mark]:
    if pick.topic:
        found = [one for one in result["topics"] if one["topic"] == pick.topic]
    else:
        found = [one for one in result["aspects"] if pick.aspect in ("", one["aspect"])]
    if pick.polarity or not pick.aspect:
        wanted = pick.polarity or ("positive" if pick.sentiment == "positive" else "negative")
        found = [one for one in found if one["polarity"] == wanted]
    marks = [(one["start"], one["end"], one["polarity"]) for one in found if one["polarity"]]
    if not pick.aspect:
        marks += [(one["start"], one["end"], "urgent") for one in result["urgent"]]
    for word in pick.q.split():
        matches = re.finditer(re.escape(word), result["text"], re.IGNORECASE)
        marks += [(*match.span(), "match") for match in islice(matches, MOST_MATCHES)]
    return marks
