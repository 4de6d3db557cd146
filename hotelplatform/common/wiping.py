"""Clears deleted data out of SQLite's files.

`secure_delete` zeroes a deleted row, but only in a new copy of its page. The old copies stay in the
database file and the write-ahead log until a checkpoint overwrites the one and empties the other.
Now and then a row has also left a copy where it lay before its page was rearranged. Only rebuilding
the file removes that, which holds up writers, and so waits for the night.
"""

from pathlib import Path

from django.conf import settings
from django.db import OperationalError, connection, transaction

from hotelplatform.common.patience import lock_patience

PATIENCE_MS = 2000  # Writers wait as long as the checkpoint does.
CHECKPOINT_DUE, REBUILD_DUE = "checkpoint-due", "rebuild-due"  # Empty files in the data folder.


def wipe_deleted_data() -> None:
    """Wipe once the current transaction commits, or now if there is none."""
    if connection.vendor == "sqlite":
        transaction.on_commit(_wipe)


def finish_wiping() -> None:
    """Try again a wipe that a long reader, such as a backup, held up."""
    if connection.vendor == "sqlite" and _reminder(CHECKPOINT_DUE).exists():
        _checkpoint(0)


def rebuild_database() -> None:
    """Rebuild the file once the current transaction commits, or now if there is none."""
    if connection.vendor == "sqlite":
        transaction.on_commit(_rebuild)


def rebuild_after_deletions() -> None:
    if _reminder(REBUILD_DUE).exists():
        rebuild_database()


def _wipe() -> None:
    _reminder(REBUILD_DUE).touch()
    _checkpoint(PATIENCE_MS)


def _rebuild() -> None:
    _reminder(REBUILD_DUE).unlink(missing_ok=True)
    try:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
    except BaseException:
        _reminder(REBUILD_DUE).touch()
        raise
    _checkpoint(PATIENCE_MS)


def _checkpoint(patience_ms: int) -> None:
    _reminder(CHECKPOINT_DUE).unlink(missing_ok=True)
    if not _empty_log(patience_ms):
        _reminder(CHECKPOINT_DUE).touch()


def _empty_log(patience_ms: int) -> bool:
    with lock_patience(patience_ms), connection.cursor() as cursor:
        try:
            is_busy, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        except OperationalError:  # This connection is itself in the middle of a read.
            return False
    return not is_busy


def _reminder(name: str) -> Path:
    return settings.DATA_FOLDER / name
