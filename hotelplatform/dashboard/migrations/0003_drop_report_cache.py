from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("dashboard", "0002_report_slots"),
    ]

    operations = [
        migrations.DeleteModel(
            name="ReportCache",
        ),
    ]
