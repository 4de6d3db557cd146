from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("reviews", "0011_guests_words")]

    # The table and the column keep their names.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameModel("Digest", "HotelSummary"),
                migrations.AlterModelTable("HotelSummary", "reviews_digest"),
                migrations.RenameField("HotelSummary", "serving", "active_models"),
                migrations.AlterField(
                    "HotelSummary",
                    "active_models",
                    models.CharField(max_length=16, db_column="serving"),
                ),
            ]
        )
    ]
