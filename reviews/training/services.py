"""Starts, restarts and cancels trainings."""

import shutil

from django.db import transaction

from hotelplatform.accounts.models import Organisation
from hotelplatform.runs.foreground import run_here
from hotelplatform.runs.models import Run
from hotelplatform.runs.services import cancel, request_run
from mlcore.errors import UserError
from reviews.training.queries import KIND, unfinished_trainings
from reviews.training.requests import (
    FROM_STORED,
    TrainingRequest,
    discard_idle_requests,
    folder_of,
    request_path,
    save_request,
    subject_of,
)


@transaction.atomic
def request_training(
    organisation: Organisation, request: TrainingRequest, file_digest: str = ""
) -> Run:
    """Queue a training, or join the unfinished one of the same source and settings."""
    organisation.lock()
    in_use = {folder_of(run) for run in unfinished_trainings(organisation)}
    run = request_run(organisation, KIND, subject_of(request, file_digest))
    discard_idle_requests(organisation)
    if folder_of(run) not in in_use or not request_path(run).exists():
        save_request(request, run)
    return run


def train_soon(organisation: Organisation, architecture: str) -> Run:
    """Queue a training on the organisation's reviews, with the architecture's usual settings."""
    return request_run(organisation, KIND, FROM_STORED + architecture)


def retry_training(run: Run) -> None:
    if not (run.subject.startswith(FROM_STORED) or request_path(run).exists()):
        raise UserError("This training's reviews were not kept. Run `train_sentiment` again.")
    request_run(run.organisation, KIND, run.subject)


def train_here(organisation: Organisation, request: TrainingRequest, file_digest: str = "") -> Run:
    """Train in this process. Ctrl-C cancels the run, so that no worker takes it up, but keeps its
    checkpoint for a resume.
    """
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
