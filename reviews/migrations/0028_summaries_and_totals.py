import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0006_group_report"),
        ("hotels", "0006_group_report"),
        ("reviews", "0027_index_external_ids"),
    ]

    operations = [
        migrations.DeleteModel(name="HotelSummary"),
        migrations.CreateModel(
            name="HotelSummary",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revision", models.BigIntegerField()),
                ("key", models.CharField(max_length=16)),
                ("next_day", models.IntegerField()),
                ("figures", models.BinaryField()),
                (
                    "hotel",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="summary",
                        to="hotels.hotel",
                    ),
                ),
                (
                    "organisation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="accounts.organisation"
                    ),
                ),
                # It comes last, as SQLite reads through a long value to reach the next.
                ("reviews", models.BinaryField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="TotalsBlock",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.BigIntegerField()),
                ("key", models.CharField(max_length=16)),
                ("revisions", models.BinaryField()),
                (
                    "organisation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="accounts.organisation"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RunningTotal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("first_day", models.IntegerField()),
                ("last_day", models.IntegerField()),
                ("by_hotel", models.BinaryField()),
                ("by_group", models.BinaryField()),
                ("entries", models.BinaryField()),
                (
                    "block",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="totals",
                        to="reviews.totalsblock",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="totalsblock",
            constraint=models.UniqueConstraint(fields=("organisation", "number"), name="one_block"),
        ),
        migrations.AddIndex(
            model_name="runningtotal",
            index=models.Index(fields=["block", "last_day", "first_day"], name="totals_by_day"),
        ),
    ]
