"""Trains a sentiment version as a run, registers it, and activates it where it wins."""

import hashlib
import json
import shutil
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, Self

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from hotelplatform.accounts.models import Organisation
from hotelplatform.registry.models import ModelVersion
from hotelplatform.registry.services import register
from hotelplatform.runs.foreground import run_here
from hotelplatform.runs.leases import report_progress
from hotelplatform.runs.models import Run
from hotelplatform.runs.services import cancel, request_run
from mlcore.errors import UserError
from mlcore.sentiment.own.recipe import Recipe, make_recipe
from mlcore.sentiment.own.splits import Labelled, Splits, split_reviews
from reviews.judging import bundled_log_odds, judge
from reviews.labelled import stored_corpus
from reviews.scoring import bundled_model, own_model
from reviews.versions import TASK, activate, own_versions, serving_of

KIND = "train_sentiment"
ORDER_FILE = "order.json"
FROM_STORED = "stored-"  # Begins the subject of a run whose order its worker draws up.


@dataclass(frozen=True)
class Order:
    """All that a training needs. It is kept on disk, so a resumed run sees the same reviews."""

    source: str
    recipe: Recipe
    activation: Literal["if-better", "always", "never"]
    splits: Splits
    unlabelled: list[str]

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, content: str) -> Self:
        stored = json.loads(content)
        splits = {
            name: [Labelled(**one | {"boxes": tuple(map(tuple, one["boxes"]))}) for one in some]
            for name, some in stored["splits"].items()
        }
        return cls(**stored | {"recipe": Recipe(**stored["recipe"]), "splits": Splits(**splits)})


@transaction.atomic
def request_training(organisation: Organisation, order: Order, file_digest: str = "") -> Run:
    """Queue a training, or join the unfinished one of the same source and settings."""
    organisation.lock()
    in_use = {_folder(run) for run in _unfinished(organisation)}
    run = request_run(organisation, KIND, _subject(order, file_digest))
    folder = _folder(run)
    discard_idle_orders(organisation)
    if folder not in in_use or not (folder / ORDER_FILE).exists():
        _keep(order, run)
    return run


def discard_idle_orders(organisation: Organisation) -> None:
    """What stopped trainings have left, which is a copy of their reviews."""
    in_use = {_folder(run) for run in _unfinished(organisation)}
    for abandoned in set(_root(organisation.pk).glob("*")) - in_use:
        shutil.rmtree(abandoned, ignore_errors=True)


def train_soon(organisation: Organisation, architecture: str) -> Run:
    """On the organisation's reviews, with the architecture's usual settings."""
    return request_run(organisation, KIND, FROM_STORED + architecture)


def retry_training(run: Run) -> None:
    if not (run.subject.startswith(FROM_STORED) or (_folder(run) / ORDER_FILE).exists()):
        raise UserError("This training's reviews were not kept. Run `train_sentiment` again.")
    request_run(run.organisation, KIND, run.subject)


def training_folders(organisation: Organisation) -> list[Path]:
    return [_root(organisation.pk)]


def train_here(organisation: Organisation, order: Order, file_digest: str = "") -> Run:
    """Ctrl-C ends the run, or a worker would take it up. The checkpoint stays, for a resume."""
    try:
        return run_here(lambda: request_training(organisation, order, file_digest))
    except KeyboardInterrupt:
        ours = _unfinished(organisation).filter(subject=_subject(order, file_digest))
        for run in ours.filter(chunks__heartbeat=None):
            cancel(run)
        raise


def cancel_trainings(organisation: Organisation) -> list[Run]:
    runs = list(_unfinished(organisation))
    for run in runs:
        cancel(run)
        shutil.rmtree(_folder(run), ignore_errors=True)
    return runs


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
    if not _unfinished(run.organisation).filter(subject=run.subject).exclude(pk=run.pk).exists():
        shutil.rmtree(_folder(run), ignore_errors=True)


def _unfinished(organisation: Organisation) -> QuerySet[Run]:
    return Run.objects.of(organisation).filter(kind=KIND, finished_at=None)


def _subject(order: Order, file_digest: str) -> str:
    asked = repr((file_digest, order.recipe, order.activation))
    return hashlib.sha256(asked.encode()).hexdigest()[:16]


def _folder(run: Run) -> Path:
    return _root(run.organisation_id) / run.subject


def _root(organisation: int) -> Path:
    return Path(settings.MEDIA_ROOT) / "training" / str(organisation)


def _order_of(run: Run) -> Order:
    path = _folder(run) / ORDER_FILE
    if run.subject.startswith(FROM_STORED) and (run.done == 0 or not path.exists()):
        corpus = stored_corpus(run.organisation)
        recipe = make_recipe(architecture=run.subject.removeprefix(FROM_STORED))
        _keep(Order(corpus.source, recipe, "if-better", split_reviews(corpus.labelled), []), run)
    try:
        return Order.from_json(path.read_text("utf-8"))
    except FileNotFoundError:
        raise UserError(
            "The reviews to train on are missing. A backup does not hold them, and every worker "
            "needs the same HOTELPLATFORM_DATA."
        ) from None


def _keep(order: Order, run: Run) -> None:
    _folder(run).mkdir(parents=True, exist_ok=True)
    (_folder(run) / ORDER_FILE).write_text(order.to_json(), "utf-8")


def _train(run: Run) -> None:
    from mlcore.sentiment.own.model import OwnModel
    from mlcore.sentiment.own.trainer import train
    from mlcore.training.fitting import Tracker

    order = _order_of(run)
    # The comparison needs the active models: better to fail now than after hours.
    bundled_model()
    for version in set(serving_of(run.organisation).own.values()):
        own_model(version.name)
    rows, reported = len(order.splits.train), 0.0

    def on_step(done: int, total: int) -> None:
        nonlocal reported
        is_further = 100 * done // total > 100 * (done - 1) // total
        if is_further or time.monotonic() > reported + 1:  # It also finds out if it must stop.
            report_progress(run, rows * done // total, rows)
            reported = time.monotonic()

    tracker = Tracker(_folder(run), on_step=on_step)
    model, curves = train(order.splits, order.recipe, bundled_log_odds, order.unlabelled, tracker)
    content = model.to_bytes()
    # Judged as stored, since storing rounds the weights.
    card = judge(run.organisation, order.splits, OwnModel.from_bytes(content))
    card |= {"source": order.source, "curves": curves}
    with transaction.atomic():
        run.organisation.lock()
        report_progress(run, rows, rows)
        serving = serving_of(run.organisation)
        card["activated"] = [
            language
            for language, contest in card["comparison"].items()
            if order.activation == "always"
            or (
                order.activation == "if-better"
                and contest["wins"]
                and contest["against"] == serving.version_for(language).name
            )
        ]
        if not version_made_by(run):
            version = register(run.organisation, TASK, str(run.pk), content, card)
            activate(run.organisation, version, card["activated"])
