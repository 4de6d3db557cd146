"""Keeps a restore apart from servers, workers and commands, which all share this lock.

It is taken on a file in the data folder, and on Postgres in the database too, for a process that
has another data folder. Both end with their process.
"""

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connection, connections

from hotelplatform.common.data_folder import PRIVATE_FILE
from mlcore.errors import UserError
from mlcore.messages import Message

ADVISORY_LOCK = int.from_bytes(b"hotelpla")
IN_USE = Message(
    "A server, worker or command is using this installation. Stop them all, then restore."
)
RESTORING = Message("A restore is running. Try again when it has ended.")


@contextmanager
def installation_lock(*, exclusive: bool = False) -> Iterator[None]:
    with ExitStack() as held:
        if not (_lock_folder(held, exclusive) and _lock_database(held, exclusive)):
            raise UserError(IN_USE if exclusive else RESTORING)
        yield


def _lock_folder(held: ExitStack, exclusive: bool) -> bool:
    file = os.open(settings.DATA_FOLDER / "lock", os.O_RDWR | os.O_CREAT, PRIVATE_FILE)
    held.callback(os.close, file)
    try:
        fcntl.flock(file, (fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH) | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _lock_database(held: ExitStack, exclusive: bool) -> bool:
    if connection.vendor != "postgresql":
        return True
    # The usual connection will not do: it is closed before forks and after errors.
    holder = held.enter_context(closing(connections.create_connection(DEFAULT_DB_ALIAS)))
    function = "pg_try_advisory_lock" if exclusive else "pg_try_advisory_lock_shared"
    with holder.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s)", [ADVISORY_LOCK])
        return bool(cursor.fetchone()[0])
