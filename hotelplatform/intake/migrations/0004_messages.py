from typing import Any

from django.db import migrations

from hotelplatform.common.message_fields import MessagesField
from hotelplatform.common.old_messages import recover_column


def recover_templates(apps: Any, schema_editor: Any) -> None:
    recover_column(apps.get_model("intake", "Import"), "notes")
    recover_column(apps.get_model("intake", "Import"), "problems", ["reason"])


class Migration(migrations.Migration):
    dependencies = [("intake", "0003_earlier_starts")]

    operations = [
        migrations.AlterField("Import", "notes", MessagesField(default=list)),
        migrations.AlterField("Import", "problems", MessagesField(default=list)),
        migrations.RunPython(recover_templates, migrations.RunPython.noop),
    ]
