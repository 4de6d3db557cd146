"""Reaches Spotlight over HTTP. No message quotes the address, which may hold a password."""

import json
from typing import Any
from urllib.parse import unquote

import urllib3
from urllib3 import Retry, Timeout, exceptions

from mlcore.errors import UserError
from mlcore.messages import Message

CONNECTIONS = 4
QUICK_TIMEOUT = Timeout(connect=2, read=4)
QUICK_RETRY = Retry(
    total=1,
    allowed_methods={"POST"},  # Annotating changes nothing, so it is safe to repeat.
    status_forcelist={429, 500, 502, 503, 504},
    raise_on_status=False,
    respect_retry_after_header=False,  # It may ask for an hour.
)
PATIENT_TIMEOUT = Timeout(connect=2, read=30)
PATIENT_RETRY = QUICK_RETRY.new(total=3, backoff_factor=1)


class Endpoint:
    def __init__(self, address: str) -> None:
        url = _parsed(address)
        self.url = url._replace(auth=None, path=_annotate_path(url.path or "")).url
        headers = {
            "Accept": "application/json",
            "Content-Type": "application/x-www-form-urlencoded; charset=UTF-8",
        }
        if url.auth:
            headers |= urllib3.make_headers(basic_auth=unquote(url.auth, encoding="latin-1"))
        self._pool = urllib3.PoolManager(headers=headers, maxsize=CONNECTIONS)

    def close(self) -> None:
        """Drop the connections. A later request opens new ones."""
        self._pool.clear()

    def post(self, form: str, *, patient: bool) -> Any:
        """Send a form and return the reply's JSON. A `patient` call waits and retries more."""
        try:
            reply = self._pool.request(
                "POST",
                self.url,
                body=form,
                redirect=False,
                timeout=PATIENT_TIMEOUT if patient else QUICK_TIMEOUT,
                retries=PATIENT_RETRY if patient else QUICK_RETRY,
            )
        except exceptions.HTTPError as error:
            raise UserError(_cause(error)) from None
        if reply.status != 200:
            cause = Message(
                "DBpedia Spotlight at SPOTLIGHT_URL gave HTTP {status}.", status=reply.status
            )
            if reply.get_redirect_location():
                raise UserError("{cause} Redirects are not followed.", cause=cause)
            raise UserError(cause)
        try:
            return json.loads(reply.data)
        except ValueError:
            raise UserError("The reply from SPOTLIGHT_URL is not JSON.") from None


def _parsed(address: str) -> urllib3.util.Url:
    try:
        url = urllib3.util.parse_url(address.strip())
    except exceptions.LocationParseError:
        url = urllib3.util.Url()
    # A "/", "?" or "#" in a password would make the user's name pass for the host.
    misread = "@" in (url.path or "") or url.query or url.fragment
    if url.scheme not in ("http", "https") or not url.host or misread:
        raise UserError(
            "SPOTLIGHT_URL must look like http://host:port/rest, with any password percent-encoded."
        )
    return url


def _annotate_path(path: str) -> str:
    return (path.rstrip("/") or "/rest").removesuffix("/annotate") + "/annotate"


def _cause(error: exceptions.HTTPError) -> Message:
    match error.reason if isinstance(error, exceptions.MaxRetryError) else error:
        case exceptions.NewConnectionError():
            return Message(
                "DBpedia Spotlight at SPOTLIGHT_URL cannot be reached. It may be stopped, or still "
                "loading its model."
            )
        case exceptions.TimeoutError():
            return Message("DBpedia Spotlight at SPOTLIGHT_URL did not answer in time.")
        case exceptions.SSLError():
            return Message("DBpedia Spotlight at SPOTLIGHT_URL failed the TLS handshake.")
        case _:
            return Message("DBpedia Spotlight at SPOTLIGHT_URL broke off its reply.")
