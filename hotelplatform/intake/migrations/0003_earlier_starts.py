from typing import Any

from django.db import migrations
from django.db.models import F


def date_starts(apps: Any, schema_editor: Any) -> None:
    apps.get_model("intake", "Import").objects.update(started_at=F("created_at"))


class Migration(migrations.Migration):
    dependencies = [("intake", "0002_start_of_import")]

    operations = [migrations.RunPython(date_starts, migrations.RunPython.noop)]
