from django.db import migrations, models


class Migration(migrations.Migration):
    """Every hotel starts unchecked, so the next scoring run looks at each of them once."""

    dependencies = [("hotels", "0004_present_names")]

    operations = [
        migrations.AddField("Hotel", "checked_revision", models.BigIntegerField(default=0)),
        migrations.AddField("Hotel", "checked_with", models.CharField(blank=True, max_length=32)),
    ]
