"""Starts runs."""

from functools import partial

from django.db import transaction
from django.utils import timezone

from hotelplatform.accounts.models import Organisation
from hotelplatform.events.feed import emit
from hotelplatform.events.models import Event
from hotelplatform.runs.jobs import job_of, scoring_kinds
from hotelplatform.runs.leases import CANCELLED
from hotelplatform.runs.models import Run
from hotelplatform.runs.waking import wake_workers
from mlcore.errors import UserError

SURVEY = {"survey": True}


@transaction.atomic
def request_run(organisation: Organisation, kind: str, subject: str = "") -> Run:
    """Queue a run, or join the open one, which, if it scores, looks for more before it ends."""
    organisation.lock()
    run, created = Run.objects.get_or_create(
        organisation=organisation, kind=kind, subject=subject, finished_at=None
    )
    if created:
        chunk = run.chunks.create(queue=job_of(kind).queue)
        transaction.on_commit(partial(wake_workers, chunk.queue))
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


def retry(run: Run) -> None:
    if not run.error or not run.finished_at:
        raise UserError("Only a failed or cancelled run can be tried again.")
    if restart := job_of(run.kind).retry:
        restart(run)
    else:
        request_run(run.organisation, run.kind, run.subject)


@transaction.atomic
def request_scoring(organisation: Organisation, *, put_back: bool = False) -> list[Run]:
    """Of all that is unscored. With `put_back`, of what was set aside too."""
    runs = [request_run(organisation, kind) for kind in scoring_kinds()]
    for run in runs:
        job = job_of(run.kind)
        if put_back and job.put_back:
            job.put_back(organisation)
        if job.survey and not run.chunks.filter(payload={}, heartbeat=None).update(payload=SURVEY):
            run.chunks.create(queue=job.queue, payload=SURVEY)
    return runs


def request_all_scoring(*, put_back: bool = False) -> list[Run]:
    organisations = Organisation.objects.order_by("pk")
    return [run for one in organisations for run in request_scoring(one, put_back=put_back)]
