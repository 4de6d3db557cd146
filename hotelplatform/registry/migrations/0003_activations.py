from django.db import migrations, models

EXISTING_TABLE = migrations.CreateModel(
    "Activation",
    [
        (
            "id",
            models.BigAutoField(
                auto_created=True, primary_key=True, verbose_name="ID", serialize=False
            ),
        ),
        ("scopes", models.JSONField(db_column="languages")),
        ("created_at", models.DateTimeField(auto_now_add=True)),
        ("organisation", models.ForeignKey("accounts.organisation", models.CASCADE)),
        ("version", models.ForeignKey("registry.modelversion", models.RESTRICT, null=True)),
    ],
    {"db_table": "reviews_activation"},
)


class Migration(migrations.Migration):
    dependencies = [("registry", "0002_messages")]

    operations = [
        migrations.SeparateDatabaseAndState([], [EXISTING_TABLE]),
        migrations.AddField(
            "Activation", "task", models.CharField(max_length=20, default="sentiment"), False
        ),
    ]
