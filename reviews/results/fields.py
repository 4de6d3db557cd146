"""Builds the fields of a review's result, which `analyze`, exports, pages and the API share."""

import datetime as dt
from copy import copy
from typing import Any

from mlcore.topics.matching import find_topics, find_urgent

from hotelplatform.intake.cells.dates import Date
from mlcore.sentiment.prior import label_of, probability
from mlcore.sentiment.results import Analysis
from mlcore.text.reading import Reading
from mlcore.topics.vocabulary import Vocabulary
from reviews.models import Review, Score
from reviews.results.queries import score_of
from reviews.results.tags import tags_of


def findings_of(reading: Reading, analysis: Analysis, vocabulary: Vocabulary) -> dict[str, Any]:
    """Return the fields of a `Score` for what the model and the vocabulary found in a text."""
    found: dict[str, list[Any]] = {
        "opinions": analysis.opinions,
        "topics": find_topics(vocabulary, reading.words, analysis.opinions),
        "urgent": find_urgent(vocabulary, reading.words, analysis.language),
    }
    stored = {name: [dict(vars(clause)) for clause in clauses] for name, clauses in found.items()}
    return {"log_odds": analysis.log_odds, **stored, "tags": tags_of(**stored)}


def no_result() -> dict[str, Any]:
    return {"sentiment": None, "aspects": [], "topics": [], "urgent": []}


def result_fields(text: str, score: Score, prior: float) -> dict[str, Any]:
    found = {"aspects": score.opinions, "topics": score.topics, "urgent": score.urgent}
    return {
        "sentiment": {
            "label": label_of(score.log_odds, prior),
            "positive": round(probability(score.log_odds, prior), 4),
        },
        **{
            name: [{**clause, "quote": text[clause["start"] : clause["end"]]} for clause in clauses]
            for name, clauses in found.items()
        },
    }


def review_fields(review: Review) -> dict[str, Any]:
    """Return the fields of a review from `reviews_with_scores`, with corrections applied."""
    scored, text, result = score_of(review), review.full_text, no_result()
    if scored:
        score, prior = copy(scored[0]), scored[1]
        score.log_odds = vars(review)["log_odds"]
        score.urgent = score.urgent if vars(review)["is_urgent"] else []
        result = result_fields(text, score, prior)
    return {
        "external_id": review.external_id or None,
        "source": review.source or None,
        "date": _iso(review.date, review.date_is_month),
        "stay_date": _iso(review.stay_date, review.stay_date_is_month),
        "text": text,
        "rating": review.rating,
        "scale": review.scale,
        "sub_ratings": review.sub_ratings,
        "listing_id": review.listing or None,
        "trip_type": review.trip_type or None,
        "room_type": review.room_type or None,
        "reply": review.reply or None,
        "is_translation": review.is_translation,
        "language": review.language or None,
        "status": "scored" if scored else _why_unscored(review),
        "error": None if scored else review.error or None,
        **result,
        "corrected": vars(review)["is_corrected"],
        "model_version": scored[0].model_version.name if scored else None,
        "scored_at": scored[0].created_at.isoformat() if scored else None,
    }


def _why_unscored(review: Review) -> str:
    return "no_text" if not review.language else "failed" if review.error else "pending"


def _iso(date: dt.date | None, is_month: bool) -> str | None:
    return str(Date(date, is_month)) if date else None
