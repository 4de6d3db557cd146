"""Trains a sentiment version as a run, registers it, and activates it where it wins."""

import shutil
import time
from dataclasses import replace

from django.db import transaction

from hotelplatform.registry.services import register
from hotelplatform.runs.models import Run
from hotelplatform.runs.progress import report_progress
from mlcore.errors import UserError
from mlcore.sentiment.own.recipe import make_recipe
from reviews.results.active_models import TASK, activate, active_models_of
from reviews.scoring.chunks import bundled_model, own_model
from reviews.training.judging import bundled_log_odds, judge, judge_lessons, languages_to_activate
from reviews.training.labelled import stored_corpus, stored_splits
from reviews.training.queries import unfinished_trainings, version_made_by
from reviews.training.requests import (
    FROM_STORED,
    TrainingRequest,
    folder_of,
    load_request,
    request_path,
    save_request,
)


def train_version(run: Run) -> int:
    try:
        if not version_made_by(run):  # A worker may have died between registering and finishing.
            _train(run)
    except UserError:
        _discard_folder(run)
        raise
    _discard_folder(run)
    return 0


def _discard_folder(run: Run) -> None:
    # After a cancel, the same request may have been made again, and has the same folder.
    same_request = unfinished_trainings(run.organisation).filter(subject=run.subject)
    if not same_request.exclude(pk=run.pk).exists():
        shutil.rmtree(folder_of(run), ignore_errors=True)


def _request_of(run: Run) -> TrainingRequest:
    if run.subject.startswith(FROM_STORED) and (run.done == 0 or not request_path(run).exists()):
        corpus = stored_corpus(run.organisation)
        recipe = make_recipe(architecture=run.subject.removeprefix(FROM_STORED))
        splits = stored_splits(run.organisation, corpus)
        save_request(TrainingRequest(corpus.source, recipe, "if-better", splits, []), run)
    return load_request(run)


def _train(run: Run) -> None:
    from mlcore.sentiment.own.model import OwnModel
    from mlcore.sentiment.own.trainer import train
    from mlcore.training.fitting import Tracker
    from reviews.training.corrected import lessons_of

    request = _request_of(run)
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
    model, curves = (
        train(request.splits, request.recipe, bundled_log_odds, request.unlabelled, tracker)
        if rows
        else (OwnModel.untrained(), {})
    )
    # The model is judged as stored, since storing rounds the weights.
    model_card = judge(run.organisation, request.splits, OwnModel.from_bytes(model.to_bytes()))
    lessons = lessons_of(run.organisation)
    verdicts = judge_lessons(
        run.organisation, lessons, model_card["comparison"], request.activation
    )
    left = tuple(language for language, verdict in verdicts.items() if verdict["bundled_polarity"])
    content = replace(model, lessons=lessons, bundled_polarity=left).to_bytes()
    model_card |= {"source": request.source, "curves": curves, "corrections": verdicts}
    model_card["languages"] = sorted({*model_card["languages"], *verdicts})
    with transaction.atomic():
        run.organisation.lock()
        report_progress(run, rows, rows)
        model_card["activated"] = languages_to_activate(
            run.organisation, model_card, request.activation
        )
        if not version_made_by(run):
            version = register(run.organisation, TASK, str(run.pk), content, model_card)
            activate(run.organisation, version, model_card["activated"])
