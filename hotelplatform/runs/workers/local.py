"""Polls for chunks and keeps the schedule, in an installation without Redis."""

import logging
import time
from collections.abc import Sequence

from django.db import Error as DatabaseError
from django.db import connection

from hotelplatform.registry.idle import release_freed_memory, start_afresh
from hotelplatform.registry.queries import MODEL_IN_USE
from hotelplatform.runs.jobs import SCORING
from hotelplatform.runs.nights import start_night_if_due
from hotelplatform.runs.workers.chunks import work_once
from hotelplatform.runs.workers.network import when_no_call_is_open
from hotelplatform.runs.workers.periodic_tasks import start_periodic_tasks

logger = logging.getLogger(__name__)

POLL_SECONDS = 1


def work_forever(queues: Sequence[str]) -> None:
    if SCORING in queues:
        start_periodic_tasks()
    while True:
        try:
            start_night_if_due()
            if any(work_once(queue) for queue in queues):
                MODEL_IN_USE.note_use()
                continue
            if MODEL_IN_USE.has_lapsed:
                when_no_call_is_open(start_afresh)
            release_freed_memory()
        except DatabaseError as error:
            logger.warning("Cannot use the database: %s", error)
            connection.close()
        time.sleep(POLL_SECONDS)
