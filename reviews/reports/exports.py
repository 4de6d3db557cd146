"""Exports reviews with their results, in columns that import back unchanged."""

from collections.abc import Collection, Iterator
from typing import Any

from django.db.models import QuerySet

from hotelplatform.accounts.models import Organisation, in_hotels
from hotelplatform.common.bulk import listed
from hotelplatform.intake.exports.writers import Export
from reviews.models import Review
from reviews.results.fields import review_fields
from reviews.results.queries import reviews_with_scores
from reviews.sources.files.reader import SUB_RATINGS

IDS_AT_ONCE, BATCH = 10_000, 500
COLUMNS = (
    *("hotel", "external_id", "source", "listing_id", "date", "stay_date", "rating", "scale"),
    *("title", "body", "liked", "disliked", "reply", "trip_type", "room_type", *SUB_RATINGS),
    *("is_translation", "language", "status", "sentiment", "positive", "praised", "complained_of"),
    *("topics", "problems", "urgent", "counts_as", "corrected", "model_version"),
    *("reply_state", "replied_at", "url"),
)


def review_export(organisation: Organisation, hotel_ids: Collection[int] | None = None) -> Export:
    reviews = reviews_with_scores(organisation).filter(in_hotels(hotel_ids)).order_by("pk")
    return Export(map(_row, _in_batches(reviews)), COLUMNS, _flat)


def _in_batches(reviews: QuerySet[Review]) -> Iterator[Review]:
    """Given a cursor, Postgres would copy all the reviews before it returned the first."""
    ids = [0]
    while ids := list(reviews.filter(pk__gt=ids[-1]).values_list("pk", flat=True)[:IDS_AT_ONCE]):
        for start in range(0, len(ids), BATCH):
            yield from reviews.filter(pk__in=listed(ids[start : start + BATCH]))


def _row(review: Review) -> dict[str, Any]:
    """`text` is all the parts, which the offsets count in; `body` is the main one alone."""
    parts = {name: getattr(review, name) for name in ("title", "liked", "disliked")}
    return {"hotel": review.hotel.name, **review_fields(review), "body": review.text, **parts}


def _flat(row: dict[str, Any]) -> dict[str, Any]:
    def names(found: str, key: str, polarity: str | None = None) -> str:
        values = (
            clause[key] for clause in row[found] if polarity in (None, clause.get("polarity"))
        )
        return ", ".join(dict.fromkeys(values))

    sentiment = row["sentiment"] or {}
    return row | {
        **{f"sub_ratings.{name}": number for name, number in row["sub_ratings"].items()},
        "sentiment": sentiment.get("label"),
        "positive": sentiment.get("positive"),
        "praised": names("aspects", "aspect", "positive"),
        "complained_of": names("aspects", "aspect", "negative"),
        "topics": names("topics", "topic"),
        "problems": names("problems", "problem"),
        "urgent": names("urgent", "matter"),
    }
