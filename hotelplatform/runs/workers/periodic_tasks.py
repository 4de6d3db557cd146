"""Repeats the periodic tasks, among them those that serve the network queue.

They run in threads of the process that keeps the schedule: `beat`, or the local scoring worker.
"""

import logging
import threading
import time
from collections.abc import Callable

from django.db import Error as DatabaseError
from django.db import connection

from hotelplatform.common.hooks import PERIODIC_TASKS
from hotelplatform.runs.workers.network import network_tasks

logger = logging.getLogger(__name__)

POLL_SECONDS = 1
PAUSE_SECONDS = 10  # The wait after a failure.


def start_periodic_tasks() -> None:
    for task in [*PERIODIC_TASKS.values(), *network_tasks()]:
        threading.Thread(target=_repeat, args=[task], daemon=True).start()


def _repeat(task: Callable[[], None]) -> None:
    while True:
        try:
            task()
            time.sleep(POLL_SECONDS)
            continue
        except DatabaseError as error:
            logger.warning("Cannot use the database: %s", error)
        except Exception:
            logger.exception("A periodic task failed")
        connection.close()  # What is owed stays in the database, for the next round.
        time.sleep(PAUSE_SECONDS)
