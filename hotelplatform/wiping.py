"""Clears deleted data out of SQLite's files.

`secure_delete` zeroes a deleted row, but only in a new copy of its page. The old copies stay in the
database file and the write-ahead log until a checkpoint overwrites the one and empties the other.
"""

from pathlib import Path

from django.conf import settings
from django.db import OperationalError, connection, transaction

PATIENCE_MS = 2000  # Writers wait as long as the checkpoint does.


def wipe_deleted_data() -> None:
    """Wipe once the current transaction commits, or now if there is none."""
    if connection.vendor == "sqlite":
        transaction.on_commit(lambda: _wipe(PATIENCE_MS))


def finish_wiping() -> None:
    """Try again a wipe that a long reader, such as a backup, held up."""
    if connection.vendor == "sqlite" and _reminder().exists():
        _wipe(0)


def _wipe(patience_ms: int) -> None:
    _reminder().unlink(missing_ok=True)
    if not _empty_log(patience_ms):
        _reminder().touch()


def _empty_log(patience_ms: int) -> bool:
    with connection.cursor() as cursor:
        [usual_ms] = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {patience_ms}")
        try:
            is_busy, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        except OperationalError:  # This connection is itself in the middle of a read.
            return False
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual_ms}")
    return not is_busy


def _reminder() -> Path:
    return Path(settings.DATA_FOLDER) / "wipe-pending"
