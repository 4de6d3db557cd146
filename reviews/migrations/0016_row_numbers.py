from typing import Any

from django.db import migrations, models

from reviews.storing.row_numbers import count_rows


def mark_row_numbers(apps: Any, schema_editor: Any) -> None:
    with_ids = apps.get_model("reviews", "Review").objects.exclude(external_id="")
    for file_import in list(
        apps.get_model("intake", "Import").objects.values_list("pk", flat=True)
    ):
        reviews = with_ids.filter(last_import=file_import)
        if count_rows(reviews.order_by("pk").values_list("external_id", flat=True)[:2000]):
            reviews.update(id_is_row_number=True)


class Migration(migrations.Migration):
    dependencies = [("reviews", "0015_remove_settled_on")]

    operations = [
        migrations.AddField("Review", "id_is_row_number", models.BooleanField(default=False)),
        migrations.RunPython(mark_row_numbers, migrations.RunPython.noop),
    ]
