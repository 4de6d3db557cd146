"""Work that is owed to the outside, such as mail and webhooks. settings.ERRANDS lists it.

It waits on other people's servers, so it has threads of its own beside the schedule, and never
takes a worker's time.
"""

import logging
import threading
import time
from collections.abc import Callable

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.utils.module_loading import import_string

logger = logging.getLogger(__name__)

POLL_SECONDS = 1
PAUSE_SECONDS = 10  # After a failure.


def start_periodic_tasks() -> None:
    for name in settings.ERRANDS:
        threading.Thread(target=_repeat, args=[import_string(name)], daemon=True).start()


def _repeat(errand: Callable[[], None]) -> None:
    while True:
        try:
            errand()
            time.sleep(POLL_SECONDS)
            continue
        except DatabaseError as error:
            logger.warning("Cannot use the database: %s", error)
        except Exception:
            logger.exception("%s failed", errand.__name__)
        connection.close()  # What is owed stays in the database, for the next round.
        time.sleep(PAUSE_SECONDS)
