"""Keeps each training's settings and reviews on disk, beside its checkpoints."""

import hashlib
import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, Self

from django.conf import settings
from django.db.models import QuerySet

from hotelplatform.accounts.models import Organisation
from hotelplatform.runs.models import Run
from mlcore.errors import UserError
from mlcore.sentiment.own.recipe import Recipe, make_recipe
from mlcore.sentiment.own.splits import Labelled, Splits, split_reviews
from reviews.training.labelled import stored_corpus

KIND = "train_sentiment"
REQUEST_FILE = "order.json"
FROM_STORED = "stored-"  # Begins the subject of a run whose order its worker draws up.


@dataclass(frozen=True)
class TrainingRequest:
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


def discard_idle_requests(organisation: Organisation) -> None:
    """What stopped trainings have left, which is a copy of their reviews."""
    in_use = {folder_of(run) for run in unfinished_trainings(organisation)}
    for abandoned in set(_root(organisation.pk).glob("*")) - in_use:
        shutil.rmtree(abandoned, ignore_errors=True)


def training_folders(organisation: Organisation) -> list[Path]:
    return [_root(organisation.pk)]


def unfinished_trainings(organisation: Organisation) -> QuerySet[Run]:
    return Run.objects.of(organisation).filter(kind=KIND, finished_at=None)


def subject_of(request: TrainingRequest, file_digest: str) -> str:
    asked = repr((file_digest, request.recipe, request.activation))
    return hashlib.sha256(asked.encode()).hexdigest()[:16]


def folder_of(run: Run) -> Path:
    return _root(run.organisation_id) / run.subject


def _root(organisation: int) -> Path:
    return Path(settings.MEDIA_ROOT) / "training" / str(organisation)


def request_of(run: Run) -> TrainingRequest:
    path = folder_of(run) / REQUEST_FILE
    if run.subject.startswith(FROM_STORED) and (run.done == 0 or not path.exists()):
        corpus = stored_corpus(run.organisation)
        recipe = make_recipe(architecture=run.subject.removeprefix(FROM_STORED))
        keep_request(
            TrainingRequest(corpus.source, recipe, "if-better", split_reviews(corpus.labelled), []),
            run,
        )
    try:
        return TrainingRequest.from_json(path.read_text("utf-8"))
    except FileNotFoundError:
        raise UserError(
            "The reviews to train on are missing. A backup does not hold them, and every worker "
            "needs the same HOTELPLATFORM_DATA."
        ) from None


def keep_request(request: TrainingRequest, run: Run) -> None:
    folder_of(run).mkdir(parents=True, exist_ok=True)
    (folder_of(run) / REQUEST_FILE).write_text(request.to_json(), "utf-8")
