"""Finds the guests' own words behind a figure."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass

from hotelplatform.accounts.models import Organisation
from mlcore.sentiment.own.splits import wording
from mlcore.sentiment.results import SPECIFIC_ASPECTS
from reviews.figures.scored_reviews import ScoredReview
from reviews.results.queries import reviews_with_scores, score_of
from reviews.results.tags import aspect_tag

QUOTES = 3
LONGEST = 200  # Characters. Up to this, a longer clause says more.


@dataclass(frozen=True)
class Quote:
    review: int
    date: dt.date | None
    language: str
    text: str


def quotes_by_aspect(
    organisation: Organisation, scored_reviews: Sequence[ScoredReview], polarity: str = "negative"
) -> dict[str, list[Quote]]:
    """Return each aspect's newest quotes. Reviews of the same polarity go first, as their opinions
    are the surest.
    """

    def rank(review: ScoredReview) -> tuple[bool, dt.date, int]:
        return (
            review.positive == (polarity == "positive"),
            review.date or dt.date.min,
            review.review,
        )

    best_first, chosen = sorted(scored_reviews, key=rank, reverse=True), {}
    for aspect in SPECIFIC_ASPECTS:
        tag = f"|{aspect_tag(polarity, aspect)}|"
        # It takes twice as many, since guests can say the same.
        chosen[aspect] = [review.review for review in best_first if tag in review.tags][
            : 2 * QUOTES
        ]
    reviews = reviews_with_scores(organisation).in_bulk(
        {pk for ids in chosen.values() for pk in ids}
    )

    def quotes(aspect: str) -> list[Quote]:
        found: dict[str, Quote] = {}
        for review in filter(None, map(reviews.get, chosen[aspect])):
            text, scored = review.full_text, score_of(review)
            clauses = [
                text[opinion["start"] : opinion["end"]]
                for opinion in (scored[0].opinions if scored else ())
                if (opinion["aspect"], opinion["polarity"]) == (aspect, polarity)
            ]
            if clause := max(
                clauses, key=lambda words: min(len(words), 2 * LONGEST - len(words)), default=""
            ):
                quote = Quote(review.pk, review.date, review.language, clause)
                found.setdefault(wording(clause), quote)
        return list(found.values())[:QUOTES]

    return {aspect: quotes(aspect) for aspect in SPECIFIC_ASPECTS}
