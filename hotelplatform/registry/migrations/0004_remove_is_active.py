from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("registry", "0003_activations")]

    operations = [
        migrations.RemoveConstraint("ModelVersion", "one_active_version"),
        migrations.RemoveField("ModelVersion", "is_active"),
    ]
