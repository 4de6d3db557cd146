import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_submission"),
        ("hotels", "0003_earlier_names"),
        ("intake", "0002_start_of_import"),
        ("reviews", "0007_tags"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="review",
            name="review_identity",
        ),
        migrations.AddField(
            model_name="erased",
            name="fingerprint",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="erased",
            name="first_hotel",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="erased",
            name="listing",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="erased",
            name="marks",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="review",
            name="fingerprint",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="erased",
            name="identity",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AlterField(
            model_name="review",
            name="hotel",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, to="hotels.hotel"
            ),
        ),
        migrations.AlterField(
            model_name="review",
            name="identity",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AddIndex(
            model_name="erased",
            index=models.Index(fields=["identity"], name="erased_by_identity"),
        ),
        migrations.AddIndex(
            model_name="erased",
            index=models.Index(fields=["fingerprint"], name="erased_by_fingerprint"),
        ),
    ]
