import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("hotels", "0001_initial"),
        ("registry", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Market",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("snapshot_date", models.DateField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "organisation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="accounts.organisation"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Listing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("external_id", models.CharField(max_length=200)),
                ("host_id", models.CharField(blank=True, max_length=200)),
                ("name", models.TextField(blank=True)),
                ("description", models.TextField(blank=True)),
                ("neighbourhood", models.CharField(blank=True, max_length=200)),
                ("property_type", models.CharField(blank=True, max_length=200)),
                ("room_type", models.CharField(blank=True, max_length=200)),
                ("latitude", models.FloatField(null=True)),
                ("longitude", models.FloatField(null=True)),
                ("accommodates", models.FloatField(null=True)),
                ("bathrooms", models.FloatField(null=True)),
                ("bedrooms", models.FloatField(null=True)),
                ("beds", models.FloatField(null=True)),
                ("price", models.FloatField(null=True)),
                ("minimum_nights", models.FloatField(null=True)),
                ("maximum_nights", models.FloatField(null=True)),
                ("host_listings", models.FloatField(null=True)),
                ("instant_bookable", models.BooleanField(null=True)),
                ("amenities", models.JSONField(default=list)),
                ("review_count", models.FloatField(null=True)),
                ("reviews_last_year", models.FloatField(null=True)),
                ("last_review", models.DateField(null=True)),
                ("scraped_on", models.DateField(null=True)),
                ("rating", models.FloatField(null=True)),
                (
                    "hotel",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, to="hotels.hotel"
                    ),
                ),
                (
                    "organisation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="accounts.organisation"
                    ),
                ),
                (
                    "market",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="listings",
                        to="listings.market",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Prediction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("visit", models.FloatField()),
                ("rating", models.FloatField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "listing",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="predictions",
                        to="listings.listing",
                    ),
                ),
                (
                    "model_version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, to="registry.modelversion"
                    ),
                ),
                (
                    "organisation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="accounts.organisation"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="market",
            constraint=models.UniqueConstraint(fields=("organisation", "name"), name="market_name"),
        ),
        migrations.AddConstraint(
            model_name="listing",
            constraint=models.UniqueConstraint(
                fields=("market", "external_id"), name="listing_identity"
            ),
        ),
        migrations.AddConstraint(
            model_name="prediction",
            constraint=models.UniqueConstraint(
                fields=("listing", "model_version"), name="one_prediction"
            ),
        ),
    ]
