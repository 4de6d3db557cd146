from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def drop_replaced_scores(apps: Any, schema_editor: Any) -> None:
    """Leave each review its newest score by a bundled model, since any such score now serves."""
    bundled = apps.get_model("reviews", "Score").objects.filter(model_version__organisation=None)
    newer = bundled.filter(review=models.OuterRef("review"), pk__gt=models.OuterRef("pk"))
    bundled.filter(models.Exists(newer)).delete()


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_submission"),
        ("reviews", "0016_row_numbers"),
    ]

    operations = [
        migrations.AddField(
            model_name="handling",
            name="corrections",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="score",
            name="keyword_findings",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="score",
            name="problems",
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name="alert",
            name="kind",
            field=models.CharField(
                choices=[("urgent", "Urgent"), ("drop", "Drop"), ("problem", "Problem")],
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="KeywordTopic",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("aspect", models.CharField(max_length=20)),
                ("keywords", models.JSONField(default=list)),
                ("exceptions", models.JSONField(blank=True, default=list)),
                ("matter", models.CharField(blank=True, max_length=200)),
                (
                    "organisation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="accounts.organisation"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.RunPython(drop_replaced_scores, migrations.RunPython.noop),
    ]
