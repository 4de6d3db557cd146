"""Reads the booking sites' own records, which some services pass on as they are."""

from typing import Any

from reviews.sources.connectors.connector import ReplyLimit
from reviews.sources.connectors.records import RemoteReply
from reviews.sources.connectors.services.fields import (
    Json,
    as_date,
    as_rating,
    as_sub_ratings,
    as_text,
    first_time,
    given_ids,
)

AIRBNB, BOOKING, EXPEDIA, VRBO = "Airbnb", "Booking.com", "Expedia", "Vrbo"
# Neither the services' references nor the sites' state a length, so these are cautious ones.
REPLY_LIMITS = {
    AIRBNB: ReplyLimit(1000),
    BOOKING: ReplyLimit(2000, needs_words=True),
    EXPEDIA: ReplyLimit(2000),
}

Values = dict[str, Any]  # Some of the fields of a `RemoteReview`.


def booking_words(content: Json) -> Values:
    boxes = {"title": "headline", "liked": "positive", "disliked": "negative"}
    return {name: as_text(content.get(key)) for name, key in boxes.items()}


def read_booking(raw: Json) -> Values:
    scoring = raw.get("scoring") or {}
    reply = raw.get("reply") or {}
    return {
        **booking_words(raw.get("content") or {}),
        "site": BOOKING,
        "file_ids": given_ids(raw.get("reservation_id"), raw.get("review_id")),
        "rating": as_rating(scoring.get("review_score")),
        "scale": 10,
        "sub_ratings": as_sub_ratings(scoring.items()),
        "received_at": first_time(raw.get("created_timestamp")),
        "url": as_text(raw.get("url")),
        "reply": published_reply(reply.get("text"), reply.get("last_change_timestamp")),
    }


def read_airbnb(raw: Json) -> Values:
    parts = ((key.partition("category_ratings_")[2], value) for key, value in raw.items())
    return {
        "site": AIRBNB,
        "file_ids": given_ids(raw.get("id_str")),
        "text": as_text(raw.get("public_review")),
        "rating": as_rating(raw.get("overall_rating")),
        "scale": 5,
        "sub_ratings": as_sub_ratings(parts),
        "received_at": first_time(raw.get("submitted_at"), raw.get("first_completed_at")),
        "reply": published_reply(raw.get("reviewee_response"), raw.get("responded_at")),
    }


def read_vrbo(raw: Json) -> Values:
    """Read Expedia's form of a review, in which Vrbo's come."""
    parts = {part["category"]: part.get("value") for part in raw.get("starRatings") or ()}
    response = raw.get("response") or {}
    is_shown = response.get("status", "APPROVED") == "APPROVED"
    return {
        "site": VRBO,
        "title": as_text(_value_of(raw.get("title"))),
        "text": as_text(_value_of(raw.get("body"))),
        "rating": as_rating(raw.get("starRatingOverall") or parts.get("overall")),
        "scale": 5,
        "sub_ratings": as_sub_ratings(parts.items()),
        "received_at": first_time(raw.get("createdDateTime")),
        "stay_date": as_date((raw.get("reservation") or {}).get("checkInDate")),
        "reply": published_reply(_value_of(response.get("body")), response.get("createdDateTime"))
        if is_shown
        else None,
    }


def published_reply(text: object, time: object = None) -> RemoteReply | None:
    return RemoteReply(words, replied_at=first_time(time)) if (words := as_text(text)) else None


def _value_of(text: object) -> object:
    return text.get("value") if isinstance(text, dict) else text
