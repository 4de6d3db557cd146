"""Sees runs through to their end, for commands."""

import time
from collections.abc import Callable, Sequence

from django.conf import settings
from django.db import transaction
from django.db.models import Sum
from tqdm import tqdm

from hotelplatform.runs.jobs import SCORING
from hotelplatform.runs.models import Chunk, Run
from hotelplatform.runs.services import request_all_scoring
from hotelplatform.runs.waking import require_worker, resend
from hotelplatform.runs.workers.chunks import claim, perform, work_once
from mlcore.errors import UserError

POLL_SECONDS = 0.25
STALL_SECONDS = 15


def score_everything(*, put_back: bool = False) -> list[Run]:
    """Do the nightly scoring now: on Celery's workers if there is Redis, else in this process."""
    runs = Run.objects.filter(pk__in=[run.pk for run in request_all_scoring(put_back=put_back)])
    done, moved_at = 0, time.monotonic()
    with tqdm(desc="Scoring", unit=" rows", delay=2, mininterval=2, disable=None) as progress:
        while runs.filter(finished_at=None).exists():
            sums = runs.aggregate(total=Sum("total"), done=Sum("done"))
            progress.total = sums["total"]
            if sums["done"] > done:
                progress.update(sums["done"] - done)
                done, moved_at = sums["done"], time.monotonic()
            if settings.REDIS_URL and time.monotonic() - moved_at > STALL_SECONDS:
                require_worker(SCORING)
                resend(SCORING)
                moved_at = time.monotonic()
            if settings.REDIS_URL or not work_once(SCORING):
                time.sleep(POLL_SECONDS)
    _raise_first_error(list(runs))
    return list(runs)


def run_here(request: Callable[[], Run]) -> Run:
    """Do the requested run in this process, or wait for whichever worker already has it."""
    with transaction.atomic():  # A new run is claimed before any worker can see it.
        run = request()
        chunks = Chunk.objects.filter(run=run)
        chunk = claim(chunks)
    while run.finished_at is None:
        if chunk:
            perform(chunk)
        else:
            time.sleep(POLL_SECONDS)
        chunk = claim(chunks)
        run.refresh_from_db()
    _raise_first_error([run])
    return run


def _raise_first_error(runs: Sequence[Run]) -> None:
    for run in runs:
        if run.error:
            raise UserError(run.error)
