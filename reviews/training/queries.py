"""Finds the runs that train sentiment models, and the model versions that they made."""

from django.db.models import QuerySet

from hotelplatform.accounts.models import Organisation
from hotelplatform.registry.models import ModelVersion
from hotelplatform.runs.models import Run
from reviews.results.active_models import own_versions

KIND = "train_sentiment"


def unfinished_trainings(organisation: Organisation) -> QuerySet[Run]:
    return Run.objects.of(organisation).filter(kind=KIND, finished_at=None)


def version_made_by(run: Run) -> ModelVersion | None:
    return own_versions(run.organisation).filter(scope=str(run.pk)).first()
