from functools import partial
from typing import Any

from django.db import migrations, transaction


def convert_versions(apps: Any, schema_editor: Any) -> None:
    """Give each active market model an activation, and delete those that can no longer run."""
    versions = apps.get_model("registry", "ModelVersion").objects.filter(task="offers")
    for version in list(versions.order_by("pk")):
        if "inputs" not in version.card:  # It reads raw amenity labels, which nothing gives now.
            version.prediction_set.all().delete()
            version.delete()
            transaction.on_commit(partial(version.file.delete, save=False))
        elif version.is_active:
            version.activation_set.create(
                organisation_id=version.organisation_id, task="offers", scopes=[version.scope]
            )


def restore_flags(apps: Any, schema_editor: Any) -> None:
    history = apps.get_model("registry", "Activation").objects.filter(task="offers")
    latest = dict(history.order_by("pk").values_list("version__scope", "version"))
    versions = apps.get_model("registry", "ModelVersion").objects
    versions.filter(pk__in=latest.values()).update(is_active=True)
    history.delete()


class Migration(migrations.Migration):
    dependencies = [("listings", "0005_messages"), ("registry", "0003_activations")]
    run_before = [("registry", "0004_remove_is_active")]

    operations = [migrations.RunPython(convert_versions, restore_flags)]
