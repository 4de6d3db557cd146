"""Starts runs."""

import datetime as dt
from functools import partial

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from hotelplatform.accounts.models import Organisation
from hotelplatform.events.feed import emit
from hotelplatform.events.models import Event
from hotelplatform.runs.jobs import job_of, scoring_kinds
from hotelplatform.runs.messages import wake_workers
from hotelplatform.runs.models import Night, Run
from mlcore.errors import UserError

CANCELLED = "It was cancelled."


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


def report_progress(run: Run, done: int, total: int) -> None:
    """For a job of one long chunk, whose `work` then returns 0. Stops it if it was cancelled."""
    if not Run.objects.filter(pk=run.pk, finished_at=None).update(done=done, total=total):
        raise UserError(CANCELLED)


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


def request_scoring(organisation: Organisation) -> list[Run]:
    return [request_run(organisation, kind) for kind in scoring_kinds()]


def request_all_scoring() -> list[Run]:
    return [run for one in Organisation.objects.order_by("pk") for run in request_scoring(one)]


def start_night_if_due() -> None:
    """Start the latest night's scoring, once, however late and however many schedulers ask."""
    date = (timezone.localtime() - dt.timedelta(hours=settings.NIGHTLY_HOUR)).date()
    if Night.objects.filter(date=date).exists():
        return
    # The night is recorded last, so that a crash leaves it due. Asking twice joins the same runs.
    for chore in settings.NIGHTLY_CHORES:
        import_string(chore)()
    runs = request_all_scoring()
    night, _ = Night.objects.get_or_create(date=date)
    for run in runs:
        Run.objects.filter(pk=run.pk).update(night=night)
