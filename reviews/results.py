"""The shape of a review's result, the same in `analyze`, exports, pages and the API."""

import datetime as dt
from collections.abc import Iterable
from typing import Any

from mlcore.sentiment.results import label_of
from reviews.models import Review
from reviews.queries import score_of


def result_fields(
    text: str, positive: float | None = None, opinions: Iterable[dict[str, Any]] = ()
) -> dict[str, Any]:
    return {
        "sentiment": None
        if positive is None
        else {"label": label_of(positive), "positive": round(positive, 4)},
        "aspects": [{**one, "quote": text[one["start"] : one["end"]]} for one in opinions],
    }


def review_fields(review: Review) -> dict[str, Any]:
    """For a review from `scored_reviews`."""
    score, text = score_of(review), review.full_text
    return {
        "external_id": review.external_id or None,
        "source": review.source or None,
        "date": _iso(review.date, review.date_is_month),
        "stay_date": _iso(review.stay_date, review.stay_date_is_month),
        "text": text,
        "rating": review.rating,
        "scale": review.scale,
        "language": review.language or None,
        "status": "scored" if score else "pending" if review.language else "no_text",
        **(result_fields(text, score.positive, score.opinions) if score else result_fields(text)),
        "model_version": score.model_version.name if score else None,
    }


def _iso(date: dt.date | None, is_month: bool) -> str | None:
    return date.isoformat()[: 7 if is_month else None] if date else None
