"""A worker holds a chunk only while it keeps saying so."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models.functions import Now

from hotelplatform.runs.models import Chunk, ChunkQuerySet, Run
from mlcore.errors import UserError

logger = logging.getLogger(__name__)

CANCELLED = "It was cancelled."

_current: ContextVar[tuple[Chunk, Callable[[], None]] | None] = ContextVar("chunk", default=None)


class Superseded(Exception):
    """This worker was silent for too long, and another has its chunk."""


def held(chunk: Chunk) -> ChunkQuerySet:
    """The chunk, unless another worker has claimed it since it was read."""
    return Chunk.objects.filter(pk=chunk.pk, attempts=chunk.attempts)


@contextmanager
def holding(chunk: Chunk, on_progress: Callable[[], None]) -> Iterator[None]:
    stopped = threading.Event()

    def beat() -> None:
        while not stopped.wait(settings.LEASE_SECONDS / 6):
            try:
                held(chunk).update(heartbeat=Now())
            except DatabaseError as error:
                logger.warning("Run %s missed a heartbeat: %s", chunk.run_id, error)
            finally:
                connection.close()

    thread, token = threading.Thread(target=beat, daemon=True), _current.set((chunk, on_progress))
    thread.start()
    try:
        yield
    finally:
        _current.reset(token)
        stopped.set()
        thread.join()


def report_progress(run: Run, done: int, total: int) -> None:
    """For a job of one long chunk, whose `work` then returns 0. It may stop the job."""
    current, unfinished = _current.get(), Run.objects.filter(pk=run.pk, finished_at=None)
    if current and not held(current[0]).exists() and unfinished.exists():
        raise Superseded
    if not unfinished.update(done=done, total=total):
        raise UserError(CANCELLED)
    if current:
        current[1]()
