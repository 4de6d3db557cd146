"""Limits how long a statement waits for another connection's lock."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection


@contextmanager
def lock_patience(milliseconds: int) -> Iterator[None]:
    """Within this block, a longer wait for a lock raises OperationalError."""
    show, change = (
        ("PRAGMA busy_timeout", "PRAGMA busy_timeout = {}")
        if connection.vendor == "sqlite"
        else ("SHOW lock_timeout", "SET lock_timeout = '{}'")
    )
    with connection.cursor() as cursor:
        cursor.execute(show)
        [usual] = cursor.fetchone()
        cursor.execute(change.format(milliseconds))
        try:
            yield
        finally:
            cursor.execute(change.format(usual))
