"""Starts, restarts and cancels trainings."""

import shutil

from django.db import transaction

from hotelplatform.accounts.models import Organisation
from hotelplatform.runs.foreground import run_here
from hotelplatform.runs.models import Run
from hotelplatform.runs.services import cancel, request_run
from mlcore.errors import UserError
from reviews.training.requests import (
    FROM_STORED,
    KIND,
    REQUEST_FILE,
    TrainingRequest,
    discard_idle_requests,
    folder_of,
    keep_request,
    subject_of,
    unfinished_trainings,
)


@transaction.atomic
def request_training(
    organisation: Organisation, request: TrainingRequest, file_digest: str = ""
) -> Run:
    """Queue a training, or join the unfinished one of the same source and settings."""
    organisation.lock()
    in_use = {folder_of(run) for run in unfinished_trainings(organisation)}
    run = request_run(organisation, KIND, subject_of(request, file_digest))
    folder = folder_of(run)
    discard_idle_requests(organisation)
    if folder not in in_use or not (folder / REQUEST_FILE).exists():
        keep_request(request, run)
    return run


def train_soon(organisation: Organisation, architecture: str) -> Run:
    """On the organisation's reviews, with the architecture's usual settings."""
    return request_run(organisation, KIND, FROM_STORED + architecture)


def retry_training(run: Run) -> None:
    if not (run.subject.startswith(FROM_STORED) or (folder_of(run) / REQUEST_FILE).exists()):
        raise UserError("This training's reviews were not kept. Run `train_sentiment` again.")
    request_run(run.organisation, KIND, run.subject)


def train_here(organisation: Organisation, request: TrainingRequest, file_digest: str = "") -> Run:
    """Ctrl-C ends the run, or a worker would take it up. The checkpoint stays, for a resume."""
    try:
        return run_here(lambda: request_training(organisation, request, file_digest))
    except KeyboardInterrupt:
        ours = unfinished_trainings(organisation).filter(subject=subject_of(request, file_digest))
        for run in ours.filter(chunks__heartbeat=None):
            cancel(run)
        raise


def cancel_trainings(organisation: Organisation) -> list[Run]:
    runs = list(unfinished_trainings(organisation))
    for run in runs:
        cancel(run)
        shutil.rmtree(folder_of(run), ignore_errors=True)
    return runs
