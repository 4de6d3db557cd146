import hashlib
import os
import uuid
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from hotelplatform.accounts.models import Organisation
from hotelplatform.registry.models import ModelVersion


def register(
    organisation: Organisation, task: str, scope: str, content: bytes, card: dict[str, Any]
) -> ModelVersion:
    """Store a trained model. The row is written after the file, so no one reads half of one."""
    version = ModelVersion(
        organisation=organisation,
        task=task,
        scope=scope,
        name=f"{task}-{uuid.uuid4().hex[:12]}",
        digest=hashlib.sha256(content).hexdigest(),
        card=card,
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


def register_bundled(task: str, card: dict[str, Any]) -> ModelVersion:
    """The version of a model shipped in the package. New weights are a new version."""
    return ModelVersion.objects.get_or_create(
        name=f"{task}-{card['digest'][:12]}",
        defaults={"task": task, "digest": card["digest"], "card": card},
    )[0]


@transaction.atomic
def activate(organisation: Organisation, version: ModelVersion) -> None:
    organisation.lock()
    peers = ModelVersion.objects.of(organisation).filter(task=version.task, scope=version.scope)
    peers.update(is_active=False)
    peers.filter(pk=version.pk).update(is_active=True)
