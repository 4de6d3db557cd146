from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("reviews", "0009_fill_fingerprints")]

    operations = [
        migrations.AddIndex(
            model_name="review",
            index=models.Index(fields=["identity"], name="reviews_by_identity"),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(fields=["fingerprint"], name="reviews_by_fingerprint"),
        ),
    ]
