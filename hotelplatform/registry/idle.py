"""Ends a process that has stopped using its models, so that a fresh one takes its place.

Only that gives their memory back, since a loaded library such as torch cannot be unloaded.
"""

import ctypes
import os
import sys
import threading
import time
from collections.abc import Callable

from django.conf import settings

POLL_SECONDS = 1


class ModelUse:
    """Lets one thread at a time use the models, in a `with` block, and notes when it last did."""

    def __init__(self) -> None:
        self.lock = threading.RLock()  # While it is held, the process is not ended.
        self._used_at: float | None = None

    def __enter__(self) -> None:
        self.lock.acquire()

    def __exit__(self, *error: object) -> None:
        self.note_use()
        self.lock.release()

    def note_use(self) -> None:
        self._used_at = time.monotonic()

    @property
    def has_lapsed(self) -> bool:
        limit = settings.MODEL_IDLE_SECONDS
        return bool(limit and self._used_at and time.monotonic() - self._used_at > limit)

    def when_lapsed(self, leave: Callable[[], None]) -> None:
        """Have a thread call `leave` every second in which the models have long been unused."""

        def watch() -> None:
            while True:
                time.sleep(POLL_SECONDS)
                with self.lock:
                    if self.has_lapsed:
                        leave()

        threading.Thread(target=watch, daemon=True).start()


def start_afresh() -> None:
    """Replace this process with a new one that has the same id, and holds no model."""
    os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])


def release_freed_memory() -> None:
    """Give back what loading and batches have freed. Only glibc keeps it, and offers this call."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
