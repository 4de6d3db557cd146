"""Claims and does chunks. Celery tasks, the local worker and commands all call this."""

import errno
import logging
import math
import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import F
from django.db.models.functions import Now
from django.utils import timezone

from hotelplatform.accounts.models import Organisation
from hotelplatform.runs.jobs import SCORING, job_of, scoring_kinds
from hotelplatform.runs.leases import Superseded, held, holding
from hotelplatform.runs.models import Chunk, ChunkQuerySet, Run
from hotelplatform.runs.services import SURVEY, announce_end
from hotelplatform.runs.waking import wake_workers
from mlcore.errors import UserError
from mlcore.inference.gpu import is_gpu_broken

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
DIED = "Workers keep dying on this. They may lack memory."
PARTS = 8  # That a deadly chunk is cut into.
MAX_DEATHS = 4  # Chunks in a row. Past that, the cause is the machine and not an item.
DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
TURN_SECONDS = 2


def work_once(queue: str) -> bool:
    """Do the queue's next chunk. False if there is none."""
    chunk = claim(Chunk.objects.filter(queue=queue))
    if chunk:
        perform(chunk, _giving_way(chunk) if queue == SCORING else lambda: None)
    return chunk is not None


def claim(chunks: ChunkQuerySet) -> Chunk | None:
    # The run that has waited longest goes first, so that runs take turns.
    waiting = (
        chunks.available().select_related("run__organisation").order_by("run__served_at", "pk")
    )
    while chunk := waiting.first():
        if held(chunk).available().update(heartbeat=Now(), attempts=chunk.attempts + 1):
            chunk.attempts += 1
            Run.objects.filter(pk=chunk.run_id, finished_at=None).update(
                state=Run.State.RUNNING, served_at=timezone.now()
            )
            return chunk
    return None


def perform(chunk: Chunk, on_progress: Callable[[], None] = lambda: None) -> None:
    if chunk.attempts > MAX_ATTEMPTS:
        _narrow_down(chunk)
        return
    try:
        with holding(chunk, on_progress):
            done = _work(chunk)
        _finish(chunk, done)
    except Superseded:
        logger.warning("Run %s went on at another worker, so this one stops", chunk.run_id)
    except UserError as error:  # Trying again, or trying the other chunks, would not help.
        _finish(chunk, error=error.message, abandon_rest=True)
    except Exception as error:
        logger.exception("Run %s failed on attempt %s", chunk.run_id, chunk.attempts)
        if is_gpu_broken():
            logger.critical("The card is unusable until this process restarts, so it ends")
            os._exit(1)  # As any other death: its chunk is taken up once the lease is over.
        if isinstance(error, OperationalError | InterfaceError) and not connection.in_atomic_block:
            connection.close()  # The server may have restarted.
        if isinstance(error, OSError) and error.errno in DISK_FULL:
            _finish(
                chunk, error="A worker's disk is full. Make room, then retry.", abandon_rest=True
            )
        elif chunk.attempts < MAX_ATTEMPTS:
            _release(chunk, chunk.attempts)
        else:
            _finish(chunk, error=f"Stopped by {type(error).__name__}. The worker's log has more.")
    except (KeyboardInterrupt, SystemExit):
        _release(chunk, chunk.attempts - 1)
        raise


def _work(chunk: Chunk) -> int:
    run, job = chunk.run, job_of(chunk.run.kind)
    if chunk.payload == SURVEY and job.survey:
        job.survey(run.organisation)
    elif "suspect" in chunk.payload and job.set_aside:
        job.set_aside(run.organisation, chunk.payload["suspect"], DIED)
    elif chunk.payload or not job.plan:
        return job.work(run, chunk.payload)
    return 0  # A planned job's first chunk is empty: finishing it makes the plan.


def _giving_way(long: Chunk) -> Callable[[], None]:
    """An import is one long chunk. Between its batches, other organisations get their turn."""
    # Not one that has been tried: if it kills this worker, that counts against the import too.
    others = Chunk.objects.filter(run__kind__in=scoring_kinds(), attempts=0)
    others = others.exclude(run__organisation=long.run.organisation_id)
    since = time.monotonic()

    def give_way() -> None:
        nonlocal since
        if (now := time.monotonic()) >= since + TURN_SECONDS:
            while chunk := claim(others):
                perform(chunk)
                if time.monotonic() > now + TURN_SECONDS:
                    break
            since = time.monotonic()

    return give_way


@transaction.atomic
def _narrow_down(chunk: Chunk) -> None:
    """Workers die on this chunk. Cut it up until the one item is found, and set that aside."""
    run, ids = chunk.run, chunk.payload.get("ids", [])
    _lock(run)
    if not held(chunk).exists():
        return
    Run.objects.filter(pk=run.pk).update(deaths=F("deaths") + 1)
    is_hopeless = Run.objects.filter(pk=run.pk, deaths__gt=MAX_DEATHS).exists()
    if is_hopeless or not (ids and job_of(run.kind).set_aside):
        _finish(chunk, error=DIED, abandon_rest=is_hopeless)
        return
    if len(ids) == 1:
        run.chunks.create(queue=chunk.queue, payload={"suspect": ids[0]})
    else:
        size = math.ceil(len(ids) / PARTS)
        for start in range(0, len(ids), size):
            part = ids[start : start + size]
            # One death is enough to cut again, but not to blame an item.
            attempts = MAX_ATTEMPTS - (1 if len(part) > 1 else 2)
            run.chunks.create(
                queue=chunk.queue, payload=chunk.payload | {"ids": part}, attempts=attempts
            )
    transaction.on_commit(partial(wake_workers, chunk.queue, PARTS))
    _finish(chunk)


def _release(chunk: Chunk, attempts: int) -> None:
    held(chunk).update(heartbeat=None, attempts=attempts)
    wake_workers(chunk.queue)


def _lock(run: Run) -> None:
    with suppress(Organisation.DoesNotExist):  # Deleted meanwhile, and its chunks with it.
        run.organisation.lock()


@transaction.atomic
def _finish(chunk: Chunk, done: int = 0, error: str = "", abandon_rest: bool = False) -> None:
    _lock(chunk.run)
    if not held(chunk).delete()[0]:
        return
    run = Run.objects.get(pk=chunk.run_id)
    run.done, run.deaths = run.done + done, 0 if done else run.deaths
    run.error = run.error or error
    if abandon_rest:
        run.chunks.all().delete()
    if not run.chunks.exists() and (run.error or not _plan_more(run)):
        run.state = Run.State.FAILED if run.error else Run.State.DONE
        run.total = run.total if run.error else run.done
        run.finished_at = timezone.now()
        announce_end(run, run.state)
        logger.info("Run %s, %s: %s, after %s items", run.pk, run.kind, run.state, run.done)
    run.save(update_fields=["done", "deaths", "total", "error", "state", "finished_at"])


def _plan_more(run: Run) -> bool:
    """Add chunks for whatever is left, including rows that arrived while the run was going."""
    job = job_of(run.kind)
    planned = list(job.plan(run.organisation)) if job.plan else []
    Chunk.objects.bulk_create(
        Chunk(run=run, queue=job.queue, payload=payload) for _, payload in planned
    )
    run.total = run.done + sum(size for size, _ in planned)
    transaction.on_commit(partial(wake_workers, job.queue, len(planned)))
    return bool(planned)
