from typing import Any

from django.db import migrations, models

# A key of a chunk's payload used to tell its step. An empty payload was a run's first step.
STEPS = {"ids": "score", "hotels": "check_hotels", "suspect": "set_aside"}


def name_steps(apps: Any, schema_editor: Any) -> None:
    chunks = apps.get_model("runs", "Chunk").objects
    for key, step in STEPS.items():
        chunks.filter(payload__has_key=key).update(step=step)
    chunks.filter(payload__has_key="survey").update(step="find_missed", payload={})


class Migration(migrations.Migration):
    dependencies = [("runs", "0003_messages")]

    operations = [
        migrations.AddField("Chunk", "due_at", models.DateTimeField(null=True)),
        migrations.AddField("Chunk", "step", models.CharField(default="start", max_length=30)),
        migrations.CreateModel(
            name="Call",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("heartbeat", models.DateTimeField(null=True)),
                ("due_at", models.DateTimeField(null=True)),
                ("outbox", models.CharField(max_length=30)),
                ("receiver", models.BigIntegerField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("outbox", "receiver"), name="one_call")
                ]
            },
        ),
        migrations.RunPython(name_steps),
    ]
