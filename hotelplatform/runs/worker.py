"""Claims and does chunks. Celery tasks, the local worker and commands all call this."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from django.db import Error as DatabaseError
from django.db import connection, transaction
from django.db.models.functions import Now
from django.utils import timezone

from hotelplatform.accounts.models import Organisation
from hotelplatform.runs.jobs import job_of
from hotelplatform.runs.messages import wake_workers
from hotelplatform.runs.models import LEASE, Chunk, ChunkQuerySet, Run
from hotelplatform.runs.services import announce_end
from mlcore.errors import UserError

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
HEARTBEAT_SECONDS = LEASE.total_seconds() / 6


def work_once(queue: str) -> bool:
    """Do the queue's next chunk. False if there is none."""
    chunk = claim(Chunk.objects.filter(queue=queue))
    if chunk:
        perform(chunk)
    return chunk is not None


def claim(chunks: ChunkQuerySet) -> Chunk | None:
    # The run that has waited longest goes first, so that runs take turns.
    waiting = (
        chunks.available().select_related("run__organisation").order_by("run__served_at", "pk")
    )
    while chunk := waiting.first():
        if _held(chunk).available().update(heartbeat=Now(), attempts=chunk.attempts + 1):
            chunk.attempts += 1
            Run.objects.filter(pk=chunk.run_id, finished_at=None).update(
                state=Run.State.RUNNING, served_at=timezone.now()
            )
            return chunk
    return None


def perform(chunk: Chunk) -> None:
    if chunk.attempts > MAX_ATTEMPTS:
        _finish(chunk, error=f"A worker died {MAX_ATTEMPTS} times on this. It may lack memory.")
        return
    job = job_of(chunk.run.kind)
    try:
        with _heartbeat(chunk):
            # A planned job's first chunk is empty: finishing it makes the plan.
            done = job.work(chunk.run, chunk.payload) if chunk.payload or not job.plan else 0
        _finish(chunk, done)
    except UserError as error:  # Trying again, or trying the other chunks, would not help.
        _finish(chunk, error=str(error), abandon_rest=True)
    except Exception as error:
        logger.exception("Run %s failed on attempt %s", chunk.run_id, chunk.attempts)
        if chunk.attempts < MAX_ATTEMPTS:
            _release(chunk, chunk.attempts)
        else:
            _finish(chunk, error=f"Stopped by {type(error).__name__}. The worker's log has more.")
    except (KeyboardInterrupt, SystemExit):
        _release(chunk, chunk.attempts - 1)
        raise


def _held(chunk: Chunk) -> ChunkQuerySet:
    """The chunk, unless another worker has claimed it since it was read."""
    return Chunk.objects.filter(pk=chunk.pk, attempts=chunk.attempts)


def _release(chunk: Chunk, attempts: int) -> None:
    _held(chunk).update(heartbeat=None, attempts=attempts)
    wake_workers(chunk.queue)


@transaction.atomic
def _finish(chunk: Chunk, done: int = 0, error: str = "", abandon_rest: bool = False) -> None:
    with suppress(Organisation.DoesNotExist):  # Deleted meanwhile, and its chunks with it.
        chunk.run.organisation.lock()
    if not _held(chunk).delete()[0]:
        return
    run = Run.objects.get(pk=chunk.run_id)
    run.done += done
    run.error = run.error or error
    if abandon_rest:
        run.chunks.all().delete()
    if not run.chunks.exists() and (run.error or not _plan_more(run)):
        run.state = Run.State.FAILED if run.error else Run.State.DONE
        run.total = run.total if run.error else run.done
        run.finished_at = timezone.now()
        announce_end(run, run.state)
    run.save(update_fields=["done", "total", "error", "state", "finished_at"])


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


@contextmanager
def _heartbeat(chunk: Chunk) -> Iterator[None]:
    stopped = threading.Event()

    def beat() -> None:
        while not stopped.wait(HEARTBEAT_SECONDS):
            try:
                _held(chunk).update(heartbeat=Now())
            except DatabaseError as error:
                logger.warning("Run %s missed a heartbeat: %s", chunk.run_id, error)
            finally:
                connection.close()

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()
