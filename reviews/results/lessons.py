"""Applies to new scores what an organisation's own model has learnt from its corrections."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mlcore.text.reading import Reading
from reviews.models import Score
from reviews.results.editing import Correction, Lists, corrected
from reviews.results.quoting import clauses_around

if TYPE_CHECKING:
    from mlcore.sentiment.own.lessons import Lessons


def apply_lessons(lessons: "Lessons", scored: Sequence[tuple[Reading, Score]]) -> None:
    """Change the findings of the unsaved scores, where a clause is like a corrected one."""
    if not lessons.lessons:
        return
    clauses = []
    for reading, score in scored:
        lists = _lists_of(score)
        for span in clauses_around(reading.words, [place for _, place in lists.named()]):
            clauses.append((score, span[0], reading.words[slice(*span)], lists.held_in(span)))
    edits = lessons.edits_for([(quote, found) for _, _, quote, found in clauses])
    for (score, start, quote, _), own_edits in zip(clauses, edits, strict=True):
        if own_edits:
            learnt = [Correction(quote, start, *edit) for edit in own_edits]
            lists = corrected(_lists_of(score), learnt)
            score.opinions, score.topics, score.problems, score.urgent = lists


def _lists_of(score: Score) -> Lists:
    return Lists(score.opinions, score.topics, score.problems, score.urgent)
