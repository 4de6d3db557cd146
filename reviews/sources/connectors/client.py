"""Makes a connector's calls: to its own hosts only, with its token, at its pace, with retries."""

import datetime as dt
import json
import logging
import threading
import time
import traceback
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any

import httpx2
from django.utils import timezone

from mlcore.errors import UserError
from mlcore.messages import Message
from reviews.sources.connectors.errors import MALFORMED, Busy, NoAnswer, Refused

if TYPE_CHECKING:
    from reviews.sources.connectors.connector import Connector

TIMEOUT = 30  # Seconds, for a whole answer.
MAX_BYTES = 50_000_000
RETRY_WAITS = (1, 2, 4, 8)  # Seconds, where the service names no wait.
LONGEST_WAIT = 60  # A longer wait is left to a later sync.
LONGEST_DELAY = 24 * 3600

logging.getLogger("httpx2").setLevel(logging.WARNING)  # It would log every address.
# By source. A sync and several replies can find its token expired at the same moment.
_RENEWING = defaultdict[int, threading.Lock](threading.Lock)


class Client:
    def __init__(self, connector: "Connector") -> None:
        self._connector, self._source, self._name = connector, connector.source, connector.label
        base = connector.base_of(self._source.url) if self._source.url else connector.base_url
        self.base = httpx2.URL(base.rstrip("/") + "/")
        self.retries = True  # It is turned off while a person waits for the answer.
        self._http: httpx2.Client | None = None
        self._token, self._is_token_untried, self._next_call_at = "", False, 0.0

    def close(self) -> None:
        if self._http:
            self._http.close()
            self._http = None

    def json(
        self, method: str, path: str, *, signed: bool = True, repeatable: bool = False, **given: Any
    ) -> Any:
        """Call a path below the base, or a whole address, with `params`, `data` or `json`.

        Only a GET or a `repeatable` call is sent again after a 5xx, a timeout or broken JSON.
        """
        url, waits = self._address(path), iter(RETRY_WAITS if self.retries else ())
        while True:
            try:
                return (
                    self._signed(method, url, given) if signed else self._call(method, url, given)
                )
            except Busy as busy:
                wait = next(waits, None)
                if wait is None or busy.delay.total_seconds() > LONGEST_WAIT:
                    raise
                advised = 0 if self._source.url else self._connector.busy_wait
                time.sleep(busy.delay.total_seconds() or advised or wait)
            except NoAnswer:
                wait = next(waits, None)
                if wait is None or not (repeatable or method == "GET"):
                    raise
                time.sleep(wait)

    def _address(self, path: str) -> httpx2.URL:
        url = self.base.join(path)
        vendors = (httpx2.URL(self._connector.base_url).host, *self._connector.other_hosts)
        if (url.scheme, url.netloc) == (self.base.scheme, self.base.netloc):
            return url
        if url.scheme != "https" or url.netloc.decode() not in vendors:
            raise UserError("{name} pointed to another server, which is refused.", name=self._name)
        if self._source.url:
            return url.copy_with(scheme=self.base.scheme, netloc=self.base.netloc)
        return url

    def _signed(self, method: str, url: httpx2.URL, given: dict[str, Any]) -> Any:
        connector = self._connector
        if connector.uses_token and not self._token:
            self._renew_token()
        try:
            answer = self._call(method, url, given | {"headers": connector.headers(self._token)})
        except Refused as refusal:
            has_expired = connector.uses_token and refusal.status in connector.expired_statuses
            if not has_expired or self._is_token_untried:
                raise
            self._renew_token()
            return self._signed(method, url, given)
        self._is_token_untried = False
        return answer

    def _renew_token(self) -> None:
        """Prefer a stored token, since a service may give out only a few in a day."""
        with _RENEWING[self._source.pk]:
            stored = self._source.read_token()
            self._is_token_untried = stored in ("", self._token)
            if self._is_token_untried:
                try:
                    token = self._connector.fetch_token()
                except NoAnswer as error:  # The call that needed it was never sent.
                    raise Refused(error.message, 0) from None
                self._source.store_token(stored := token.value, token.lifetime)
        self._token = stored

    def _call(self, method: str, url: httpx2.URL, given: dict[str, Any]) -> Any:
        time.sleep(max(0, self._next_call_at - time.monotonic()))
        self._next_call_at = time.monotonic() + (0 if self._source.url else self._connector.pace)
        self._http = self._http or httpx2.Client(
            headers={"User-Agent": "hotelplatform", "Accept": "application/json"},
            trust_env=not self._source.url,  # A proxy serves the vendors' hosts.
        )
        deadline, body = time.monotonic() + TIMEOUT, bytearray()
        try:
            with self._http.stream(method, url, timeout=TIMEOUT, **given) as response:
                self._check(response, is_signed="headers" in given)
                for part in response.iter_bytes():
                    body += part
                    if len(body) > MAX_BYTES or time.monotonic() > deadline:
                        raise _unreadable(self._name)
        except httpx2.HTTPError as error:  # Only its kind is told, as its text can quote a header.
            message = Message(
                "{name} did not answer ({cause}).", name=self._name, cause=type(error).__name__
            )
            raise NoAnswer(message) from None
        try:
            return json.loads(body)
        except (ValueError, RecursionError):
            raise _unreadable(self._name) from None

    def _check(self, response: httpx2.Response, *, is_signed: bool) -> None:
        status, name = response.status_code, self._name
        if status == 429:
            message = Message("{name} asks for a pause, after too many calls.", name=name)
            raise Busy(message, _delay_in(response.headers.get("Retry-After", "")))
        if status >= 500:
            raise NoAnswer(
                Message("{name} has trouble of its own (error {status}).", name=name, status=status)
            )
        if status in (401, 403) or (status == 400 and not is_signed):
            message = Message(
                "{name} refused access (error {status}). Check the secret and what it may read.",
                name=name,
                status=status,
            )
            raise Refused(message, status)
        if status >= 300:  # A redirect could carry the secret elsewhere.
            message = Message("{name} refused the call (error {status}).", name=name, status=status)
            raise Refused(message, status)


@contextmanager
def calling(connector: "Connector") -> Iterator[None]:
    """Report an answer of the wrong shape as such, and close the connection afterwards."""
    try:
        yield
    except MALFORMED as error:  # Its text is not logged, as it can quote the answer.
        place = traceback.extract_tb(error.__traceback__)[-1]
        logging.getLogger(__name__).info(
            "Source %s met %s in %s", connector.source.pk, type(error).__name__, place.name
        )
        raise _unreadable(connector.label) from None
    finally:
        connector.client.close()


def _unreadable(name: str) -> NoAnswer:
    return NoAnswer(Message("{name} sent an answer that cannot be read.", name=name))


def _delay_in(retry_after: str) -> dt.timedelta:
    """Read a Retry-After header, which is a number of seconds or a date."""
    seconds = 0.0
    with suppress(ValueError, TypeError):
        if retry_after[:1].isdecimal():
            seconds = float(retry_after)
        else:
            seconds = (parsedate_to_datetime(retry_after) - timezone.now()).total_seconds()
    return dt.timedelta(seconds=min(max(seconds, 0), LONGEST_DELAY))
