from typing import Any

from django.db import migrations

from hotelplatform.common.message_fields import MessagesField
from hotelplatform.common.old_messages import recover_column


def recover_templates(apps: Any, schema_editor: Any) -> None:
    recover_column(apps.get_model("registry", "ModelVersion"), "card", ["notes", "source"])


class Migration(migrations.Migration):
    dependencies = [("registry", "0001_initial")]

    operations = [
        migrations.AlterField("ModelVersion", "card", MessagesField()),
        migrations.RunPython(recover_templates, migrations.RunPython.noop),
    ]
