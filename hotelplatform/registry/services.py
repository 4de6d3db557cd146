"""Stores trained models, puts them into use, and rolls back."""

import hashlib
import os
import uuid
from collections.abc import Iterable
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from hotelplatform.accounts.models import Organisation
from hotelplatform.registry.models import Activation, ModelVersion
from hotelplatform.registry.queries import activations, active_versions, read_model_file


def register(
    organisation: Organisation, task: str, scope: str, content: bytes, model_card: dict[str, Any]
) -> ModelVersion:
    """Store a trained model. The row is written after the file, so no one reads half of one."""
    version = ModelVersion(
        organisation=organisation,
        task=task,
        scope=scope,
        name=f"{task}-{uuid.uuid4().hex[:12]}",
        digest=hashlib.sha256(content).hexdigest(),
        card=model_card,
    )
    try:
        version.file.save(version.name, ContentFile(content), save=False)
        with version.file.open("rb") as stored:
            os.fsync(stored.fileno())
        version.save()
    except BaseException:
        default_storage.delete(f"models/{version.name}")
        raise
    return version


def register_bundled(task: str, model_card: dict[str, Any]) -> ModelVersion:
    """Return the version of a model shipped in the package. New weights are a new version."""
    return ModelVersion.objects.get_or_create(
        name=f"{task}-{model_card['digest'][:12]}",
        defaults={"task": task, "digest": model_card["digest"], "card": model_card},
    )[0]


@transaction.atomic
def activate(
    organisation: Organisation, task: str, version: ModelVersion | None, scopes: Iterable[str]
) -> list[str]:
    """Give these scopes to a version, or with None to the bundled model. Return those changed."""
    if version:
        read_model_file(version)  # A damaged one must not replace one that works.
    organisation.lock()
    active = active_versions(organisation, task)
    if changed := sorted(scope for scope in scopes if active.get(scope) != version):
        Activation.objects.create(
            organisation=organisation, task=task, version=version, scopes=changed
        )
    return changed


@transaction.atomic
def undo_activation(organisation: Organisation, task: str) -> list[str]:
    """Undo the task's latest activation, if there is one, and return the scopes that changed."""
    organisation.lock()
    if latest := activations(organisation, task).last():
        latest.delete()
    return latest.scopes if latest else []
