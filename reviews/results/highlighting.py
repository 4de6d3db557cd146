"""Cuts a review's text into plain and marked pieces. Templates escape each piece."""

import re
from itertools import islice, pairwise
from typing import Any

from reviews.models import TEXT_FIELDS, Review

KINDS = ("match", "urgent", "negative", "positive")  # Where marks overlap, the first wins.
MOST_MATCHES = 50

Mark = tuple[int, int, str]
Piece = tuple[str, str]  # Its text, and its kind of mark or "".


def marked_parts(
    review: Review, result: dict[str, Any], search: dict[str, Any]
) -> list[tuple[str, list[Piece]]]:
    """Return each text field in pieces, marking the clauses that the search filters ask for."""
    kinds = [""] * len(result["text"])
    for start, end, kind in sorted(_marks(result, search), key=lambda mark: -KINDS.index(mark[2])):
        kinds[start:end] = [kind] * (end - start)
    parts, offset = [], 0
    for name in TEXT_FIELDS:
        if text := getattr(review, name):
            own = kinds[offset : offset + len(text)]
            cuts = [
                0,
                *(index for index in range(1, len(text)) if own[index] != own[index - 1]),
                len(text),
            ]
            parts.append((name, [(text[start:end], own[start]) for start, end in pairwise(cuts)]))
            offset += len(text) + 1
    return parts


def _marks(result: dict[str, Any], search: dict[str, Any]) -> list[Mark]:
    aspect, polarity = search["aspect"], search["polarity"]
    if problem := search["problem"]:
        named = [clause for clause in result["problems"] if clause["problem"] == problem]
        clauses = [{**clause, "polarity": "negative"} for clause in named]
    elif aspect and search["topic"]:
        clauses = [clause for clause in result["topics"] if clause["topic"] == search["topic"]]
    else:
        clauses = [clause for clause in result["aspects"] if aspect in ("", clause["aspect"])]
    if not (polarity or aspect or problem):
        polarity = "positive" if search["sentiment"] == "positive" else "negative"
    marks = [
        (clause["start"], clause["end"], clause["polarity"])
        for clause in clauses
        if clause["polarity"] and polarity in ("", clause["polarity"])
    ]
    if not (aspect or problem):
        marks += [(clause["start"], clause["end"], "urgent") for clause in result["urgent"]]
    for word in search["q"].split():
        matches = re.finditer(re.escape(word), result["text"], re.IGNORECASE)
        marks += [(match.start(), match.end(), "match") for match in islice(matches, MOST_MATCHES)]
    return marks
