"""Reads and answers the reviews of Google Business Profile, with an owner's consent by OAuth."""

import datetime as dt
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from authlib.oauth2.rfc6749.parameters import prepare_grant_uri
from authlib.oauth2.rfc7636 import create_s256_code_challenge
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from mlcore.errors import UserError
from mlcore.messages import Message
from reviews.sources.connectors.connector import Connector, ReplyLimit
from reviews.sources.connectors.errors import MALFORMED, Refused
from reviews.sources.connectors.models import SyncedReview
from reviews.sources.connectors.records import (
    Page,
    RemoteProperty,
    RemoteReply,
    RemoteReview,
    Token,
)
from reviews.sources.connectors.services.fields import Json, as_id, as_list, as_text

CONSENT_ORIGIN, CONSENT_PATH = "https://accounts.google.com", "/o/oauth2/v2/auth"
TOKEN_URL = "https://oauth2.googleapis.com/token"
ACCOUNTS_URL = "https://mybusinessaccountmanagement.googleapis.com/v1/accounts"
INFORMATION_URL = "https://mybusinessbusinessinformation.googleapis.com/v1"
SCOPE = "https://www.googleapis.com/auth/business.manage"
STARS = {"ONE": 1, "TWO": 2, "THREE": 3, "FOUR": 4, "FIVE": 5}


class Google(Connector):
    kind = "google"
    label = "Google Business Profile"
    description = _(
        "Google reviews, for the inbox, urgent alerts and replies. Google’s terms keep them out of "
        "figures and exports, and they are removed within 30 days of their last fetch. To analyse "
        "them, import a file from Google Takeout."
    )
    credentials = ()
    connect_route = "connect-google"

    base_url = "https://mybusiness.googleapis.com"
    other_hosts = (
        "oauth2.googleapis.com",
        "mybusinessaccountmanagement.googleapis.com",
        "mybusinessbusinessinformation.googleapis.com",
    )
    pace = 0.25  # A project may make 300 calls a minute.
    uses_token = True

    overlap = dt.timedelta(days=1)
    lists_by_property = True
    # It renews the reviews that still exist, and finds replies that were written on Google.
    full_pass_every = dt.timedelta(days=1)
    # The terms allow 30 days. The last one is for the nightly rebuild, which wipes SQLite's file.
    keep_for = dt.timedelta(days=29)

    @staticmethod
    def is_set_up() -> bool:
        return bool(settings.GOOGLE_CLIENT_ID and settings.GOOGLE_CLIENT_SECRET)

    @staticmethod
    def consent_url(redirect_uri: str, state: str, verifier: str) -> str:
        return prepare_grant_uri(
            (settings.GOOGLE_URL or CONSENT_ORIGIN) + CONSENT_PATH,
            settings.GOOGLE_CLIENT_ID,
            "code",
            redirect_uri,
            SCOPE,
            state,
            code_challenge=create_s256_code_challenge(verifier),
            code_challenge_method="S256",
            access_type="offline",
            prompt="consent",  # Without it, only a first consent brings a refresh token.
        )

    def exchange(self, code: str, redirect_uri: str, verifier: str) -> dict[str, str]:
        """Return the source's secret, in exchange for the code that the consent gave."""
        grant = {"code": code, "redirect_uri": redirect_uri, "code_verifier": verifier}
        answer = self._ask_for_token("authorization_code", grant)
        if SCOPE not in answer["scope"].split() or not answer.get("refresh_token"):
            raise UserError("Google gave no lasting access to your listings. Allow it to go on.")
        return {"refresh_token": answer["refresh_token"]}

    def fetch_token(self) -> Token:
        answer = self._ask_for_token("refresh_token", self.secret)
        return Token(answer["access_token"], dt.timedelta(seconds=answer["expires_in"]))

    def _ask_for_token(self, grant_type: str, grant: dict[str, str]) -> Any:
        if not self.is_set_up():
            raise UserError("The server’s operator has not set up Google.")
        form = grant | {
            "grant_type": grant_type,
            "client_id": settings.GOOGLE_CLIENT_ID,
            "client_secret": settings.GOOGLE_CLIENT_SECRET,
        }
        repeatable = grant_type == "refresh_token"  # A code works only once.
        try:
            return self.client.json(
                "POST", TOKEN_URL, signed=False, repeatable=repeatable, data=form
            )
        except Refused as refusal:
            if refusal.status == 400:  # `invalid_grant`.
                message = Message("Google’s consent has expired or was withdrawn. Connect again.")
            elif refusal.status == 401:  # `invalid_client`.
                message = Message(
                    "Google does not know this server. Its operator must check GOOGLE_CLIENT_ID "
                    "and GOOGLE_CLIENT_SECRET."
                )
            else:
                raise
            raise Refused(message, 401) from None

    def properties(self) -> Iterator[RemoteProperty]:
        seen = set()  # Several accounts can list one location.
        for account in self._list(ACCOUNTS_URL, "accounts", pageSize=20):
            url = f"{INFORMATION_URL}/{account['name']}/locations"
            for location in self._list(url, "locations", pageSize=100, readMask="name,title"):
                if (name := location["name"]) not in seen:
                    seen.add(name)
                    yield RemoteProperty(f"{account['name']}/{name}", location.get("title") or name)

    def pages(self, since: dt.datetime | None, cursor: Any, property_id: str) -> Iterator[Page]:
        url, query = f"v4/{property_id}/reviews", {"pageSize": 50, "orderBy": "updateTime desc"}
        for records, following in self._paged(url, "reviews", query, cursor):
            reviews, unreadable, is_last = [], 0, False
            for record in records:
                try:
                    if since and _time(record["updateTime"]) < since:
                        is_last = True
                    else:
                        reviews.append(_review(record, property_id))
                except MALFORMED:
                    unreadable += 1
            ids = [str(record.get("reviewId")) for record in records if isinstance(record, dict)]
            yield Page(reviews, ids, following, unreadable)
            if is_last:
                return

    def _list(self, url: str, key: str, **query: object) -> Iterator[Json]:
        for records, _following in self._paged(url, key, query, None):
            yield from records

    def _paged(
        self, url: str, key: str, query: dict[str, object], token: str | None
    ) -> Iterator[tuple[list[Any], Any]]:
        """Yield each page's records with the token of the next. Empty pages are passed over."""
        used = {token}
        while True:
            answer = self._call("GET", url, params=query | ({"pageToken": token} if token else {}))
            records, token = as_list(answer.get(key, [])), answer.get("nextPageToken") or None
            if records:
                yield records, token
            if token is None or token in used:
                return
            used.add(token)

    def _call(self, method: str, url: str, **given: Any) -> Any:
        try:
            return self.client.json(method, url, **given)
        except Refused as refusal:
            if refusal.status != 403:
                raise
            message = Message(
                "Google refused access. Check that your account manages this location and that it "
                "is verified. The server’s operator must have Google’s approval for its APIs."
            )
            raise Refused(message, 403) from None

    @classmethod
    def reply_limit(cls, site: str) -> ReplyLimit:
        return ReplyLimit(4096, "bytes")

    def post_reply(self, review_id: str, text: str) -> RemoteReply:
        url = _review_url(self._location_of(review_id), review_id)
        answer = self._call("PUT", f"{url}/reply", json={"comment": text})
        return _reply({"comment": text, "reviewReplyState": "PENDING"} | answer)

    def read_reply(self, review_id: str) -> RemoteReply | None:
        location = self._location_of(review_id)
        record = self._call("GET", _review_url(location, review_id))
        updated_at, reply = _time(record["updateTime"]), record.get("reviewReply")
        if not reply:
            return None
        if "reviewReplyState" in reply:
            return _reply(reply)
        # Only the list says how a reply fared in moderation.
        for page in self.pages(updated_at, None, location):
            for review in page.reviews:
                if review.id == review_id and review.reply:
                    return review.reply
        return _reply(reply | {"reviewReplyState": "PENDING"})

    def _location_of(self, review_id: str) -> str:
        """Look it up, as a review's id is kept without its location, to match Takeout's."""
        links = SyncedReview.objects.filter(property__source=self.source, remote_id=review_id)
        return links.values_list("property__remote_id", flat=True)[0]


def _review_url(location: str, review_id: str) -> str:
    return f"v4/{location}/reviews/{quote(review_id, safe='')}"


def _review(record: Json, location: str) -> RemoteReview:
    """Read a review. Google's translation stays in its text, as in a file, and goes unscored."""
    rating, reply = STARS.get(record.get("starRating", "")), record.get("reviewReply")
    return RemoteReview(
        id=as_id(record["reviewId"]),
        property_id=location,
        site="Google",
        text=as_text(record.get("comment")),
        rating=rating,
        scale=5 if rating else None,
        received_at=_time(record["createTime"]),
        url=as_text(record.get("reviewReplyUrl")),
        reply=_reply(reply) if reply else None,
    )


def _reply(reply: Json) -> RemoteReply:
    text, state = as_text(reply.get("comment")), reply.get("reviewReplyState", "APPROVED")
    at = _time(reply["updateTime"]) if "updateTime" in reply else None
    if state == "REJECTED":
        reason = as_text(reply.get("policyViolation")).replace("_", " ").lower()
        return RemoteReply(text, "rejected", at, reason)
    is_public = state == "APPROVED" or as_text(state).endswith("UNSPECIFIED")
    return RemoteReply(text, "published" if is_public else "pending", at)


def _time(text: str) -> dt.datetime:
    return dt.datetime.fromisoformat(text).astimezone(dt.UTC)
