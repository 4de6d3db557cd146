"""How a domain app describes its background work. settings.JOBS lists them by kind."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.utils.module_loading import import_string

from hotelplatform.accounts.models import Organisation
from hotelplatform.runs.models import Run

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

SCORING, TRAINING = QUEUES = ("scoring", "training")
CHUNK_SIZE = 500

Payload = dict[str, Any]


@dataclass(frozen=True)
class Job:
    label: "StrOrPromise"
    queue: str
    # Does one chunk and returns how many items it did. Doing a chunk twice must be harmless.
    work: Callable[[Run, Payload], int]
    # Cuts what is left to do into (size, payload) chunks. A job without it is a single chunk.
    plan: Callable[[Organisation], Iterable[tuple[int, Payload]]] | None = None
    # Looks everywhere for work, where `plan` looks only at what has changed. It runs every night.
    survey: Callable[[Organisation], None] | None = None
    # How many items wait, and since when.
    backlog: Callable[[Organisation], tuple[int, dt.datetime | None]] | None = None
    # Takes one of a payload's `ids` out of the work, with its error, after doing a harmless item
    # to show that the machine is not to blame; and puts all such back.
    set_aside: Callable[[Organisation, int, str], None] | None = None
    put_back: Callable[[Organisation], None] | None = None
    # Starts a failed run's work again, where that takes more than asking for the same run.
    retry: Callable[[Run], object] | None = None


def job_of(kind: str) -> Job:
    job: Job = import_string(settings.JOBS[kind])
    return job


def scoring_kinds() -> list[str]:
    """Those that find their own work, and so run every night."""
    return [kind for kind in settings.JOBS if job_of(kind).plan]


def id_chunks(ids: Iterable[int], **payload: Any) -> Iterator[tuple[int, Payload]]:
    ordered = sorted(ids)
    for start in range(0, len(ordered), CHUNK_SIZE):
        some = ordered[start : start + CHUNK_SIZE]
        yield len(some), {"ids": some, **payload}
