from typing import Any

from django.db import migrations

from hotelplatform.common.message_fields import MessageField
from hotelplatform.common.old_messages import recover_column


def recover_templates(apps: Any, schema_editor: Any) -> None:
    recover_column(apps.get_model("runs", "Run"), "error")


class Migration(migrations.Migration):
    dependencies = [("runs", "0002_web_app")]

    operations = [
        migrations.AlterField("Run", "error", MessageField(blank=True)),
        migrations.RunPython(recover_templates, migrations.RunPython.noop),
    ]
