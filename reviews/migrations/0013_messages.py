from typing import Any

from django.db import migrations

from hotelplatform.common.message_fields import MessageField
from hotelplatform.common.old_messages import recover_column


def recover_templates(apps: Any, schema_editor: Any) -> None:
    recover_column(apps.get_model("reviews", "Review"), "error")


class Migration(migrations.Migration):
    dependencies = [("reviews", "0012_hotel_summary")]

    operations = [
        migrations.AlterField("Review", "error", MessageField(blank=True)),
        migrations.RunPython(recover_templates, migrations.RunPython.noop),
    ]
