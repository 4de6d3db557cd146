import hashlib
import threading

from hotelplatform.accounts.models import Organisation
from hotelplatform.registry.models import ModelVersion
from mlcore.errors import UserError

# Web threads take turns with the models: they share tokenizers, and would each load one.
MODEL_IN_USE = threading.Lock()


def active_versions(organisation: Organisation, task: str) -> dict[str, ModelVersion]:
    """By scope."""
    versions = ModelVersion.objects.of(organisation).filter(task=task, is_active=True)
    return {version.scope: version for version in versions}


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
