"""Deals with a chunk that workers keep dying on, as they do when an item exhausts their memory."""

import math
from functools import partial

from django.db import transaction
from django.db.models import F

from hotelplatform.runs.jobs import DIED, ScoringJob, job_of
from hotelplatform.runs.leases import held
from hotelplatform.runs.models import Chunk, Run
from hotelplatform.runs.waking import wake_workers
from hotelplatform.runs.workers.finishing import finish, lock_organisation

MAX_ATTEMPTS = 3
PARTS = 8  # A deadly chunk is cut into so many.
MAX_DEATHS = 4  # After more deadly chunks in a row, the cause is the machine and not an item.


@transaction.atomic
def narrow_down(chunk: Chunk) -> None:
    """Cut the chunk up until the one item to blame is found, and have the job set that aside."""
    run, job, ids = chunk.run, job_of(chunk.run), chunk.payload.get("ids", [])
    lock_organisation(run)
    if not held(chunk).exists():
        return
    Run.objects.filter(pk=run.pk).update(deaths=F("deaths") + 1)
    is_hopeless = Run.objects.filter(pk=run.pk, deaths__gt=MAX_DEATHS).exists()
    if is_hopeless or not (ids and isinstance(job, ScoringJob) and job.can_set_aside):
        finish(chunk, error=DIED, abandon_rest=is_hopeless)
        return
    add_chunk = partial(run.chunks.create, queue=chunk.queue)
    if len(ids) == 1:
        add_chunk(step=job.set_aside.__name__, payload={"suspect": ids[0]})
    else:
        size = math.ceil(len(ids) / PARTS)
        for start in range(0, len(ids), size):
            part = ids[start : start + size]
            # One death is enough to cut again, but not to blame an item.
            attempts = MAX_ATTEMPTS - (1 if len(part) > 1 else 2)
            add_chunk(step=chunk.step, payload=chunk.payload | {"ids": part}, attempts=attempts)
    transaction.on_commit(partial(wake_workers, chunk.queue, PARTS))
    finish(chunk)
