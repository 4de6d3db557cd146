from typing import Any

from django.db import migrations, models


def mark_unread(apps: Any, schema_editor: Any) -> None:
    """Have them read again, since own topics take their polarity from the opinions."""
    apps.get_model("listings", "MarketReview").objects.exclude(basis="").update(basis="")


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0006_group_report"),
        ("intake", "0006_model_of_change"),
        ("listings", "0010_present_indexes"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="marketreview",
            name="market_reviews_by_date",
        ),
        migrations.AddField(
            model_name="marketreview",
            name="keywords",
            field=models.CharField(blank=True, max_length=16),
        ),
        migrations.AddField(
            model_name="marketreview",
            name="opinions",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="marketreview",
            name="own_topics",
            field=models.JSONField(default=list),
        ),
        migrations.AddIndex(
            model_name="marketreview",
            index=models.Index(
                fields=["market", "date", "basis", "language", "keywords"],
                name="market_reviews_by_date",
            ),
        ),
        migrations.RunPython(mark_unread, migrations.RunPython.noop),
    ]
