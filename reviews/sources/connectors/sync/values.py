"""Turns a service's review into the values that are stored."""

import datetime as dt
from typing import Any

from django.utils import timezone

from hotelplatform.common.cleaning import clean_name, clean_text
from hotelplatform.intake.cells.dates import YEARS
from reviews.identity import synced_id
from reviews.links import web_link
from reviews.models import MAX_LABEL, MAX_TEXT, TEXT_FIELDS
from reviews.sources.connectors.records import RemoteReply, RemoteReview
from reviews.sources.files.ratings import DECIMALS


def values_of(review: RemoteReview, kind: str) -> dict[str, Any]:
    """Leave out what the service does not say, since a file may have said it."""
    values: dict[str, Any] = {
        "external_id": synced_id(kind, review.id),
        "source": clean_name(review.site)[:MAX_LABEL],
        "file_ids": tuple(dict.fromkeys((*review.file_ids, review.id))),
        "is_translation": False,  # The guest's own words replace a file's translation.
        **{name: _text(getattr(review, name)) for name in TEXT_FIELDS},
        **_ratings(review),
    }
    if review.stay_date and review.stay_date.year in YEARS:
        values |= {"stay_date": review.stay_date, "stay_date_is_month": False}
    if received_at := _plausible(review.received_at):
        day = timezone.localdate(received_at)
        values |= {"received_at": received_at, "date": day, "date_is_month": False}
    elif "stay_date" in values:  # With no date, an old review would raise an alert as a new one.
        values |= {"date": review.stay_date, "date_is_month": False}
    if url := review.url and web_link(review.url):
        values["url"] = url
    return values | (_reply(review.reply) if review.reply else {})


def _text(text: str) -> str:
    return clean_text(text.encode(errors="replace").decode())[:MAX_TEXT] if text else ""


def _ratings(review: RemoteReview) -> dict[str, Any]:
    if not (scale := review.scale):
        return {}
    given = {clean_name(name)[:MAX_LABEL]: number for name, number in review.sub_ratings.items()}
    parts = {name: round(number, DECIMALS) for name, number in given.items() if 0 < number <= scale}
    values: dict[str, Any] = {"sub_ratings": parts} if parts else {}
    if review.rating and 0 < review.rating <= scale:
        values["rating"] = round(float(review.rating), DECIMALS)
    return values and values | {"scale": scale}


def _reply(reply: RemoteReply) -> dict[str, Any]:
    if reply.state == "rejected":
        return {"reply": "", "replied_at": None}
    given = {"reply": _text(reply.text), "replied_at": _plausible(reply.replied_at)}
    return {name: value for name, value in given.items() if value}


def _plausible(moment: dt.datetime | None) -> dt.datetime | None:
    return moment if moment and moment.year in YEARS else None
