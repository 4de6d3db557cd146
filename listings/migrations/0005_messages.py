from typing import Any

from django.db import migrations

from hotelplatform.common.message_fields import MessagesField
from hotelplatform.common.old_messages import recover_column


def recover_templates(apps: Any, schema_editor: Any) -> None:
    recover_column(apps.get_model("listings", "Prediction"), "outside")
    recover_column(apps.get_model("listings", "Prediction"), "advice", ["factor", "text"])


class Migration(migrations.Migration):
    dependencies = [("listings", "0004_web_app")]

    operations = [
        migrations.AlterField("Prediction", "outside", MessagesField(default=list)),
        migrations.AlterField("Prediction", "advice", MessagesField(null=True)),
        migrations.RunPython(recover_templates, migrations.RunPython.noop),
    ]
