"""Turns the clauses of corrected reviews into lessons for the organisation's own model."""

from collections.abc import Iterator

from hotelplatform.accounts.models import Organisation
from mlcore.sentiment.own.lessons import Lesson, Lessons
from reviews.models import Review, Score
from reviews.results.corrections import FINDINGS_CORRECTED
from reviews.results.editing import Lists, corrections_in, is_same_clause
from reviews.results.fields import score_from
from reviews.results.findings import findings_of
from reviews.results.queries import handling_of, reviews_with_scores, score_of
from reviews.results.quoting import clauses_around
from reviews.scoring.chunks import bundled_model

COUNTED_REVIEWS = 20_000  # The newest show well enough which words are common.


def lessons_of(organisation: Organisation) -> Lessons:
    corrected = reviews_with_scores(organisation, FINDINGS_CORRECTED).exclude(language="")
    if not (reviews := list(corrected.order_by("pk"))):
        return Lessons()
    analyses = bundled_model().predict([review.reading for review in reviews])
    lessons = [
        lesson
        for review, analysis in zip(reviews, analyses, strict=True)
        if analysis
        for lesson in _lessons_in(review, score_from(analysis))
    ]
    newest = Review.objects.of(organisation).exclude(language="").order_by("-pk")[:COUNTED_REVIEWS]
    texts = (review.reading.words for review in newest.iterator())
    return Lessons.fit(
        lessons, [words[slice(*span)] for words in texts for span in clauses_around(words, [])]
    )


def _lessons_in(review: Review, bundled: Score) -> Iterator[Lesson]:
    words, handling = review.reading.words, handling_of(review)
    corrections = corrections_in(review.full_text, handling.corrections)
    # The editor saw the active score, which may already hold what an earlier model had learnt.
    seen = findings_of(scored[0] if (scored := score_of(review)) else bundled, handling)
    # "Not urgent" can mean "dealt with", so a false alarm teaches nothing.
    before, after = findings_of(bundled).lists, Lists(*seen.lists[:3], seen.flagged)
    judged = list(dict.fromkeys(correction.span for correction in corrections))
    others = [
        span
        for span in clauses_around(words, [place for _, place in before.named()])
        if not any(is_same_clause(span, place) for place in judged)
    ]
    for span in judged + others:
        edits = [(made.remove, made.add) for made in corrections if made.span == span]
        clause = words[slice(*span)]
        yield Lesson.of(clause, review.language, before.held_in(span), after.held_in(span), edits)
