import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("intake", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="import",
            name="started_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
    ]
