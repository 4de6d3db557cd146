from typing import Any

from django.db import migrations
from django.db.models import F


def date_starts(apps: Any, schema_editor: Any) -> None:
    imports = apps.get_model("intake", "Import").objects
    imports.update(started_at=F("created_at"))
    # Its batches are no longer cut where they were, so an unfinished upload reads every row again.
    imports.filter(state="importing").exclude(upload="").update(batches_done=0, counts={})


class Migration(migrations.Migration):
    dependencies = [("intake", "0002_start_of_import")]

    operations = [migrations.RunPython(date_starts, migrations.RunPython.noop)]
