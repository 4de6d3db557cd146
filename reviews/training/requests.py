"""Keeps each training's settings and reviews on disk, in a folder with its checkpoints, so that a
resumed run sees the same reviews.
"""

import hashlib
import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from django.conf import settings
from pydantic import TypeAdapter

from hotelplatform.accounts.models import Organisation
from hotelplatform.runs.models import Run
from mlcore.errors import UserError
from mlcore.sentiment.own.recipe import Recipe
from mlcore.sentiment.own.splits import Splits
from reviews.training.queries import unfinished_trainings

# A run with this prefix to its subject has no request until its worker makes one from the
# organisation's reviews. The rest of the subject names the architecture.
FROM_STORED = "stored-"


@dataclass(frozen=True)
class TrainingRequest:
    """A request holds all that a training needs."""

    source: str
    recipe: Recipe
    activation: Literal["if-better", "always", "never"]
    splits: Splits
    unlabelled: list[str]


def discard_idle_requests(organisation: Organisation) -> None:
    """Delete the folders of stopped trainings, since they hold copies of reviews."""
    in_use = {folder_of(run) for run in unfinished_trainings(organisation)}
    for abandoned in set(_root(organisation.pk).glob("*")) - in_use:
        shutil.rmtree(abandoned, ignore_errors=True)


def training_folders(organisation: Organisation) -> list[Path]:
    return [_root(organisation.pk)]


def subject_of(request: TrainingRequest, file_digest: str) -> str:
    """Return the name that runs with the same file and settings share, as they do a folder."""
    asked = repr((file_digest, request.recipe, request.activation))
    return hashlib.sha256(asked.encode()).hexdigest()[:16]


def folder_of(run: Run) -> Path:
    return _root(run.organisation_id) / run.subject


def _root(organisation: int) -> Path:
    return Path(settings.MEDIA_ROOT) / "training" / str(organisation)


def load_request(run: Run) -> TrainingRequest:
    try:
        stored = json.loads(request_path(run).read_text("utf-8"))
    except FileNotFoundError:
        raise UserError(
            "The reviews to train on are missing. A backup does not hold them, and every worker "
            "needs the same HOTELPLATFORM_DATA."
        ) from None
    return TypeAdapter(TrainingRequest).validate_python(stored)


def save_request(request: TrainingRequest, run: Run) -> None:
    folder_of(run).mkdir(parents=True, exist_ok=True)
    request_path(run).write_text(json.dumps(asdict(request)), "utf-8")


def request_path(run: Run) -> Path:
    return folder_of(run) / "order.json"
