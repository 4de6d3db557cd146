"""Connects Channex, a channel manager with reviews from Booking.com, Airbnb and Expedia."""

import datetime as dt
import re
from contextlib import suppress
from typing import Any

from django.utils.translation import gettext_lazy as _

from reviews.sources.connectors.connector import Credential, ReplyLimit
from reviews.sources.connectors.errors import MALFORMED
from reviews.sources.connectors.records import RemoteReply, RemoteReview
from reviews.sources.connectors.services import sites
from reviews.sources.connectors.services.fields import (
    Json,
    as_id,
    as_list,
    as_rating,
    as_sub_ratings,
    as_text,
    first_time,
    given_ids,
)
from reviews.sources.connectors.services.paged import Batch, LeftOut, PagedConnector, review_path

PAGE_SIZE = 100
SITES = {"booking": sites.BOOKING, "airbnb": sites.AIRBNB, "expedia": sites.EXPEDIA}
# Clients report that an Airbnb review's `content` has two parts, under these headings.
PUBLIC_PART = re.compile(r"\A(?:public review:)?(.*?)(?:private feedback:.*)?\Z", re.I | re.S)


class Channex(PagedConnector):
    kind = "channex"
    label = "Channex"
    description = _(
        "It brings reviews from Booking.com, Airbnb and Expedia, and posts your replies. Make an "
        "API key in your Channex profile, and add the app Messages & Reviews to each property."
    )
    credentials = (Credential("api_key", _("API key")),)
    base_url = "https://app.channex.io/api/v1"
    pace = 0.2  # It publishes no limit for reviews.
    busy_wait = 60
    overlap = dt.timedelta(days=30)

    def headers(self, token: str) -> dict[str, str]:
        return {"user-api-key": self.secret["api_key"]}

    def fetch_properties(self, position: int) -> Batch:
        return self._fetch("properties", position)

    def property_name(self, record: Json) -> object:
        return record["attributes"].get("title")

    def fetch_reviews(self, since: dt.datetime | None, position: int) -> Batch:
        """Read from the newest back, since no filter by date is documented for reviews."""
        batch = self._fetch("reviews", position)
        with suppress(*MALFORMED):
            oldest = first_time(batch.records[-1]["attributes"]["received_at"])
            if since and oldest and oldest < since:
                return Batch(batch.records, None)
        return batch

    def fetch_review(self, review_id: str) -> Json:
        return dict(self.client.json("GET", review_path(review_id))["data"])

    def read_review(self, record: Json) -> RemoteReview | LeftOut:
        review, hotel = record["attributes"], record["relationships"]["property"]["data"]
        if review.get("is_hidden"):
            return LeftOut.FOR_NOW
        ota = as_text(review["ota"])
        site = next((name for start, name in SITES.items() if ota.lower().startswith(start)), ota)
        scores = ((part["category"], part.get("score")) for part in review.get("scores") or ())
        return RemoteReview(
            id=as_id(record["id"]),
            file_ids=given_ids(review.get("ota_reservation_id")),
            property_id=as_id(hotel["id"]),
            property_name=as_text(hotel.get("title")),
            site=site,
            **_words(review, site),
            rating=as_rating(review.get("overall_score")),
            scale=10,
            sub_ratings=as_sub_ratings(scores),
            received_at=first_time(review.get("received_at"), review.get("inserted_at")),
            reply=_reply(review),
        )

    @classmethod
    def reply_limit(cls, site: str) -> ReplyLimit | None:
        return sites.REPLY_LIMITS.get(site)

    def post_reply(self, review_id: str, text: str) -> RemoteReply:
        self.client.json("POST", f"{review_path(review_id)}/reply", json={"reply": {"reply": text}})
        return RemoteReply(text, "pending")

    def read_reply(self, review_id: str) -> RemoteReply | None:
        return _reply(self.fetch_review(review_id)["attributes"])

    def _fetch(self, path: str, position: int) -> Batch:
        page = position + 1
        query = {"pagination[page]": page, "pagination[limit]": PAGE_SIZE}
        answer = self.client.json("GET", path, params=query)
        records, meta = as_list(answer["data"]), answer.get("meta") or {}
        limit, total = meta.get("limit") or PAGE_SIZE, meta.get("total")
        has_more = len(records) >= limit if total is None else page * limit < total
        return Batch(records, page if has_more else None)


def _words(review: Json, site: str) -> dict[str, Any]:
    raw = review["raw_content"] if isinstance(review.get("raw_content"), dict) else {}
    content = as_text(review.get("content"))
    if site in (sites.AIRBNB, "") or raw.get("private_feedback"):
        if "raw_content" in review:  # The documented record has only `content`.
            return {"text": as_text(raw.get("public_review"))}
        return {"text": PUBLIC_PART.sub(r"\1", content).strip()}
    boxes = sites.booking_words(raw)
    return boxes if boxes["liked"] or boxes["disliked"] else {"text": content}


def _reply(review: Json) -> RemoteReply | None:
    reply = review.get("reply")
    # Clients report an object in place of the text, which can hold the host's review of the guest.
    if isinstance(reply, dict) and reply:
        return sites.published_reply(reply.get("reply"))
    return RemoteReply(as_text(reply or "")) if reply or review.get("is_replied") else None
