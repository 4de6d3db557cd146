"""Trains a sentiment version as a run, registers it, and activates it where it wins."""

import shutil
import time

from django.db import transaction

from hotelplatform.registry.models import ModelVersion
from hotelplatform.registry.services import register
from hotelplatform.runs.leases import report_progress
from hotelplatform.runs.models import Run
from mlcore.errors import UserError
from reviews.results.active_models import TASK, activate, active_models_of, own_versions
from reviews.scoring.chunks import bundled_model, own_model
from reviews.training.judging import bundled_log_odds, judge
from reviews.training.requests import (
    folder_of,
    request_of,
    unfinished_trainings,
)


def version_made_by(run: Run) -> ModelVersion | None:
    return own_versions(run.organisation).filter(scope=str(run.pk)).first()


def train_version(run: Run) -> int:
    try:
        if not version_made_by(run):  # Else a worker died between registering and finishing.
            _train(run)
    except UserError:
        _discard_folder(run)
        raise
    _discard_folder(run)
    return 0


def _discard_folder(run: Run) -> None:
    # After a cancel, the same request may have been made again, and has the same folder.
    if (
        not unfinished_trainings(run.organisation)
        .filter(subject=run.subject)
        .exclude(pk=run.pk)
        .exists()
    ):
        shutil.rmtree(folder_of(run), ignore_errors=True)


def _train(run: Run) -> None:
    from mlcore.sentiment.own.model import OwnModel
    from mlcore.sentiment.own.trainer import train
    from mlcore.training.fitting import Tracker

    request = request_of(run)
    # The comparison needs the active models: better to fail now than after hours.
    bundled_model()
    for version in set(active_models_of(run.organisation).own.values()):
        own_model(version.name)
    rows, reported = len(request.splits.train), 0.0

    def on_step(done: int, total: int) -> None:
        nonlocal reported
        is_further = 100 * done // total > 100 * (done - 1) // total
        if is_further or time.monotonic() > reported + 1:  # It also finds out if it must stop.
            report_progress(run, rows * done // total, rows)
            reported = time.monotonic()

    tracker = Tracker(folder_of(run), on_step=on_step)
    model, curves = train(
        request.splits, request.recipe, bundled_log_odds, request.unlabelled, tracker
    )
    content = model.to_bytes()
    # Judged as stored, since storing rounds the weights.
    card = judge(run.organisation, request.splits, OwnModel.from_bytes(content))
    card |= {"source": request.source, "curves": curves}
    with transaction.atomic():
        run.organisation.lock()
        report_progress(run, rows, rows)
        active_models = active_models_of(run.organisation)
        card["activated"] = [
            language
            for language, contest in card["comparison"].items()
            if request.activation == "always"
            or (
                request.activation == "if-better"
                and contest["wins"]
                and contest["against"] == active_models.version_for(language).name
            )
        ]
        if not version_made_by(run):
            version = register(run.organisation, TASK, str(run.pk), content, card)
            activate(run.organisation, version, card["activated"])
