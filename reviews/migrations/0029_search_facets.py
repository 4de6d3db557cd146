"""Replaces the search index with an empty one, which the server fills in the background."""

import django.db.models.deletion
from django.db import migrations, models


def _id() -> "models.BigAutoField[int, int]":
    return models.BigAutoField(
        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
    )


class Migration(migrations.Migration):
    dependencies = [("reviews", "0028_summaries_and_totals")]

    operations = [
        migrations.DeleteModel("SearchShard"),
        migrations.DeleteModel("SearchSegment"),
        migrations.CreateModel(
            name="SearchSegment",
            fields=[
                ("id", _id()),
                ("number", models.IntegerField()),
                ("has_words", models.BooleanField(default=False)),
                ("revision", models.IntegerField(default=0)),
                ("has_facets", models.BooleanField(default=False)),
                ("changed", models.BinaryField(default=b"")),
                ("changed_at", models.DateTimeField(null=True)),
                ("changes", models.IntegerField(default=0)),
                (
                    "organisation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="accounts.organisation"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("number", "organisation"), name="one_search_segment"
                    )
                ]
            },
        ),
        migrations.CreateModel(
            name="SearchShard",
            fields=[
                ("id", _id()),
                ("number", models.IntegerField()),
                ("content", models.BinaryField()),
                (
                    "segment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="reviews.searchsegment",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("segment", "number"), name="one_shard")
                ]
            },
        ),
    ]
