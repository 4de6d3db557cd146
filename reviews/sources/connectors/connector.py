"""Defines the base class of a service's connector. To add one, subclass it in services/."""

import datetime as dt
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from reviews.sources.connectors.client import Client
from reviews.sources.connectors.models import Source
from reviews.sources.connectors.records import Page, RemoteProperty, RemoteReply, Token

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class Credential:
    name: str
    label: "StrOrPromise"


@dataclass(frozen=True)
class ReplyLimit:
    length: int
    unit: Literal["characters", "bytes"] = "characters"
    needs_words: bool = False  # If so, a bare rating takes no reply.


class Connector(ABC):
    """Speaks to one service. It stores nothing, and makes every call through `self.client`.

    An answer of the wrong shape may simply raise LookupError, TypeError, ValueError or
    AttributeError, which is reported as an answer that cannot be read.
    """

    kind: ClassVar[str]
    label: ClassVar[str]
    description: ClassVar["StrOrPromise"]  # Which sites it covers, and where to get the secret.
    credentials: ClassVar[tuple[Credential, ...]]
    # The name of a route that connects it, or renews `?source=ID`, in place of the usual form.
    connect_route: ClassVar[str] = ""

    base_url: ClassVar[str]
    # With an address set by the operator, calls to these hosts go to that address's host too.
    other_hosts: ClassVar[tuple[str, ...]] = ()
    pace: ClassVar[float] = 0  # The least seconds between two calls to the vendor's own hosts.
    busy_wait: ClassVar[float] = 0  # Their advice after a 429 that names no wait, in seconds.
    uses_token: ClassVar[bool] = False
    expired_statuses: ClassVar[tuple[int, ...]] = (401,)  # These bring one new token.

    overlap: ClassVar[dt.timedelta]  # How far before the last sync the next one starts.
    lists_by_property: ClassVar[bool] = False  # If so, `pages` is called for each property.
    full_pass_every: ClassVar[dt.timedelta | None] = None
    keep_for: ClassVar[dt.timedelta | None] = None  # From when a review was last fetched.

    # The ids of hidden reviews that the connector asks for again. They are kept between syncs.
    waiting: Sequence[str] = ()

    def __init__(self, source: Source) -> None:
        self.source, self.secret = source, source.read_secret()
        self.client = Client(self)

    @classmethod
    def base_of(cls, url: str) -> str:
        """Return the base for relative paths, given the address that the operator set."""
        return url

    def fetch_token(self) -> Token:
        """Get a new token with `self.client.json(..., signed=False)`. The client stores it."""
        raise NotImplementedError

    def headers(self, token: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {token}"}

    def test(self) -> None:
        """Raise UserError unless reviews can be read."""
        if not self.lists_by_property:
            next(self.pages(None, None, ""), None)

    @abstractmethod
    def properties(self) -> Iterable[RemoteProperty]: ...

    @abstractmethod
    def pages(self, since: dt.datetime | None, cursor: Any, property_id: str) -> Iterator[Page]:
        """Yield the reviews that changed since then, or all. `since` includes the overlap.

        `cursor` is None, or that of the last page that was stored for the same `since`.
        """

    @classmethod
    def reply_limit(cls, site: str) -> ReplyLimit | None:
        """Return the longest reply to this site's reviews, or None if none can be posted."""
        return None

    def post_reply(self, review_id: str, text: str) -> RemoteReply:
        raise NotImplementedError

    def read_reply(self, review_id: str) -> RemoteReply | None:
        raise NotImplementedError
