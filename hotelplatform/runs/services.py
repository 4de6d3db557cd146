"""Requests, cancels and retries runs."""

from functools import partial

from django.db import transaction
from django.utils import timezone

from hotelplatform.accounts.models import Organisation
from hotelplatform.events.feed import emit
from hotelplatform.events.models import Event
from hotelplatform.runs.jobs import JOBS, job_of, scoring_jobs
from hotelplatform.runs.models import Run
from hotelplatform.runs.progress import CANCELLED
from hotelplatform.runs.waking import wake_workers
from mlcore.errors import UserError


@transaction.atomic
def request_run(organisation: Organisation, kind: str, subject: str = "") -> Run:
    """Queue a run, or join the open one. A scoring run looks for more work before it ends."""
    organisation.lock()
    run, created = Run.objects.get_or_create(
        organisation=organisation, kind=kind, subject=subject, finished_at=None
    )
    if created:
        chunk = run.chunks.create(queue=JOBS[kind].queue)
        transaction.on_commit(partial(wake_workers, chunk.queue))
    return run


@transaction.atomic
def request_run_afresh(organisation: Organisation, kind: str) -> Run:
    """Queue a run, or send the open one back to its start, since its input has changed."""
    run = request_run(organisation, kind)
    run.chunks.all().delete()
    run.chunks.create(queue=JOBS[kind].queue)
    Run.objects.filter(pk=run.pk).update(done=0, total=0, error="")
    transaction.on_commit(partial(wake_workers, JOBS[kind].queue))
    return run


@transaction.atomic
def cancel(run: Run) -> None:
    run.organisation.lock()
    run.chunks.all().delete()
    if Run.objects.filter(pk=run.pk, finished_at=None).update(
        state=Run.State.CANCELLED, error=CANCELLED, finished_at=timezone.now()
    ):
        announce_end(run, Run.State.CANCELLED)


def announce_end(run: Run, state: str) -> None:
    data = {"run": run.pk, "kind": run.kind, "state": state}
    emit(run.organisation, Event.Type.RUN_FINISHED, [data])


@transaction.atomic
def retry(run: Run) -> None:
    if not run.error or not run.finished_at:
        raise UserError("Only a failed or cancelled run can be tried again.")
    job_of(run).restart()
    request_run(run.organisation, run.kind, run.subject)


@transaction.atomic
def request_scoring(organisation: Organisation, *, put_back: bool = False) -> list[Run]:
    """Have all that is unscored scored. With `put_back`, include what was set aside."""
    runs = []
    for kind, job in scoring_jobs().items():
        runs.append(run := request_run(organisation, kind))
        if put_back:
            job.put_back(organisation)
        step = job.find_missed.__name__
        if not run.chunks.filter(step=job.start.__name__, heartbeat=None).update(step=step):
            run.chunks.create(queue=job.queue, step=step)
    return runs


def request_all_scoring(*, put_back: bool = False) -> list[Run]:
    runs = []
    for organisation in Organisation.objects.order_by("pk"):
        runs += request_scoring(organisation, put_back=put_back)
    return runs
