"""Finds the guests' own words behind a figure."""

import datetime as dt
import math
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

import numpy as np
from django.utils.translation import get_language

from hotelplatform.accounts.models import Organisation
from hotelplatform.common.bulk import listed
from mlcore.sentiment.own.splits import wording
from mlcore.sentiment.results import SPECIFIC_ASPECTS
from mlcore.text.reading import join_parts
from reviews.figures.scored_reviews import ScoredReviews
from reviews.models import TEXT_FIELDS, Score
from reviews.results.editing import Clause
from reviews.results.findings import findings_of
from reviews.results.tags import aspect_tag, problem_tag

QUOTES = 3
CANDIDATES = 30  # No more reviews than this are read for one problem.
LEADING_PROBLEMS = 10  # Later ones get few candidates, which keeps a list of all problems quick.
READABLE = (40, 160)  # In Latin letters. A shorter clause says little, and a longer one rambles.
WIDE_LETTER = 3  # A Chinese, Japanese or Korean character says about as much as three letters.
FOREIGN = 0.8  # The weight of a clause that is not in the reader's language.
DOUBTFUL = 0.8  # A clause is left out if the model is not this sure of it, against the surest.
ALIKE = 0.75  # Two clauses say the same if they share this much of their wording.
TEXTS = [f"review__{name}" for name in TEXT_FIELDS]


@dataclass(frozen=True)
class Quote:
    review: int
    date: dt.date | None
    language: str
    text: str


class _Candidate(NamedTuple):
    review: int
    date: dt.date | None
    language: str
    text: str
    clauses: list[Clause]

    def quote(self, clause: Clause) -> Quote:
        words = self.text[clause["start"] : clause["end"]]
        return Quote(self.review, self.date, self.language, words)


def quotes_by_aspect(
    organisation: Organisation, scored_reviews: ScoredReviews, polarity: str = "negative"
) -> dict[str, list[Quote]]:
    """Return each aspect's newest quotes. Reviews of the same polarity go first, as their opinions
    are the surest.
    """
    tags = [aspect_tag(polarity, aspect) for aspect in SPECIFIC_ASPECTS]
    agrees = scored_reviews["positive"] == (polarity == "positive")
    # It takes twice as many, since guests can say the same.
    chosen = {
        aspect: ids[: 2 * QUOTES].tolist()
        for aspect, ids in zip(SPECIFIC_ASPECTS, _tagged(scored_reviews, tags, agrees), strict=True)
    }

    def quotes(aspect: str, reviews: list[_Candidate]) -> Iterator[Quote]:
        for review in reviews:
            found = [
                review.quote(opinion)
                for opinion in review.clauses
                if (opinion["aspect"], opinion["polarity"]) == (aspect, polarity)
            ]
            yield from sorted(found, key=lambda quote: -_readability(quote.text))

    read = _candidates(organisation, chosen, "opinions")
    return {aspect: _distinct(quotes(aspect, reviews)) for aspect, reviews in read.items()}


def quotes_by_problem(
    organisation: Organisation, scored_reviews: ScoredReviews, problems: Sequence[str]
) -> dict[str, list[Quote]]:
    """Return each problem's most telling quotes: those that the model is surest of, and that read
    well. The candidates are spread evenly over the period.
    """
    chosen, tagged = {}, _tagged(scored_reviews, [problem_tag(problem) for problem in problems])
    for place, (problem, ids) in enumerate(zip(problems, tagged, strict=True)):
        most = CANDIDATES if place < LEADING_PROBLEMS else 2 * QUOTES
        chosen[problem] = ids[:: math.ceil(len(ids) / most) or 1].tolist()
    language = (get_language() or "").partition("-")[0]

    def quotes(problem: str, reviews: list[_Candidate]) -> Iterator[Quote]:
        found = [
            (review.quote(clause), clause["confidence"])
            for review in reviews
            for clause in review.clauses
            if clause["problem"] == problem
        ]
        surest = max((confidence for _, confidence in found), default=0)
        found = [candidate for candidate in found if candidate[1] >= DOUBTFUL * surest]

        def weight(candidate: tuple[Quote, float]) -> float:
            quote, confidence = candidate
            # Squared, so that a good length does not make up for the model's doubt.
            telling = confidence**2 * _readability(quote.text)
            return telling if quote.language == language else FOREIGN * telling

        return (quote for quote, _ in sorted(found, key=weight, reverse=True))

    read = _candidates(organisation, chosen, "problems")
    return {problem: _distinct(quotes(problem, reviews)) for problem, reviews in read.items()}


def _tagged(reviews: ScoredReviews, tags: list[str], *first: np.ndarray) -> list[np.ndarray]:
    """Return the ids of each tag's scores: those marked in `first`, and then by newest review."""
    order = np.lexsort([reviews["review"], reviews["day"], *first])[::-1]
    ids = reviews["score"][order]
    return [ids[has_tag[order]] for has_tag in reviews.tagged(tags)]


def _candidates(
    organisation: Organisation,
    chosen: Mapping[str, list[int]],
    kind: Literal["opinions", "problems"],
) -> dict[str, list[_Candidate]]:
    """Replace each list of ids with the reviews whose scores still exist, and their clauses."""
    scores = Score.objects.filter(pk__in=listed({pk for ids in chosen.values() for pk in ids}))
    columns = ("review", "review__date", "review__language", "review__handling__corrections")
    found, corrected = {}, []
    for pk, clauses, review, date, language, corrections, *texts in scores.values_list(
        "pk", kind, *columns, *TEXTS
    ):
        text = join_parts(dict(zip(TEXT_FIELDS, texts, strict=True)))
        found[pk] = _Candidate(review, date, language, text, clauses)
        corrected += [pk] if corrections else []
    # Only a correction changes these clauses, so the others need no objects.
    for score in Score.objects.filter(pk__in=corrected).select_related("review__handling"):
        findings = findings_of(score, score.review.handling)
        found[score.pk] = found[score.pk]._replace(clauses=getattr(findings, kind))
    return {name: [found[pk] for pk in ids if pk in found] for name, ids in chosen.items()}


def _readability(clause: str) -> float:
    """Return 1 for a clause of a readable length, and less the further it is from one."""
    wide = list(map(unicodedata.east_asian_width, clause)).count("W")
    length = max(len(clause) + (WIDE_LETTER - 1) * wide, 1)
    return min(length / READABLE[0], 1, READABLE[1] / length)


def _distinct(best_first: Iterable[Quote]) -> list[Quote]:
    """Return the first few quotes that are by different guests and say different things."""
    kept: list[Quote] = []
    for quote in best_first:
        if quote.text and not any(_repeats(quote, other) for other in kept):
            kept.append(quote)
        if len(kept) == QUOTES:
            break
    return kept


def _repeats(quote: Quote, other: Quote) -> bool:
    first, second = (wording(text[: READABLE[1]]) for text in (quote.text, other.text))
    if quote.review == other.review or first in second or second in first:
        return True
    matcher = SequenceMatcher(None, first, second)
    return matcher.quick_ratio() >= ALIKE and matcher.ratio() >= ALIKE
