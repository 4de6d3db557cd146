"""Finds the model versions that are in use, and reads their files."""

import hashlib

from django.db.models import QuerySet

from hotelplatform.accounts.models import Organisation
from hotelplatform.registry.idle import ModelUse
from hotelplatform.registry.models import Activation, ModelVersion, version_ids_by_scope
from mlcore.errors import UserError

# Threads take turns with the models: they share tokenizers, and would each load one.
MODEL_IN_USE = ModelUse()


def activations(organisation: Organisation, task: str) -> QuerySet[Activation]:
    return Activation.objects.of(organisation).filter(task=task).order_by("pk")


def active_versions(organisation: Organisation, task: str) -> dict[str, ModelVersion]:
    """Return the organisation's own version for each language or market id that has one."""
    ids = version_ids_by_scope(activations(organisation, task))
    versions = ModelVersion.objects.defer("card").in_bulk(ids.values())
    return {scope: versions[pk] for scope, pk in ids.items()}


def read_model_file(version: ModelVersion) -> bytes:
    try:
        with version.file.open("rb") as file:
            content: bytes = file.read()
    except FileNotFoundError:
        raise UserError(
            "The file of the model {version} is missing. Every worker needs the same "
            "HOTELPLATFORM_DATA folder.",
            version=version.name,
        ) from None
    if hashlib.sha256(content).hexdigest() != version.digest:
        raise UserError(
            "The file of the model {version} is damaged. Train again.", version=version.name
        )
    return content
