"""Leases let the workers of every queue share work, and take over from one that has died.

A worker claims a row and renews its heartbeat while it works. If the heartbeat stops, another
worker claims the row. The count of attempts tells the first worker that the row is no longer its.
"""

import datetime as dt
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import QuerySet
from django.db.models.functions import Now

from hotelplatform.runs.models import Leased, LeasedQuerySet

logger = logging.getLogger(__name__)

Row = TypeVar("Row", bound=Leased)


def claim_first(rows: LeasedQuerySet[Row]) -> Row | None:
    """Take the lease on the first of the rows that is available."""
    while row := rows.available().first():
        unclaimed = rows.model.objects.available().filter(pk=row.pk, attempts=row.attempts)
        if unclaimed.update(heartbeat=Now(), attempts=row.attempts + 1):
            row.attempts += 1
            return row
    return None


def held(row: Leased) -> QuerySet[Leased]:
    """Select the row, unless another worker has claimed it since it was read."""
    return type(row).objects.filter(pk=row.pk, attempts=row.attempts)


@contextmanager
def holding(row: Leased) -> Iterator[None]:
    """Keep the lease for as long as the block runs."""
    stopped = threading.Event()

    def beat() -> None:
        while not stopped.wait(settings.LEASE_SECONDS / 6):
            try:
                held(row).update(heartbeat=Now())
            except DatabaseError as error:
                logger.warning("%s missed a heartbeat: %s", row, error)
            finally:
                connection.close()

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


def release(row: Leased, attempts: int, delay: dt.timedelta = dt.timedelta()) -> None:
    """Hand the row back, for any worker to claim after the delay."""
    held(row).update(heartbeat=None, attempts=attempts, due_at=Now() + delay if delay else None)
