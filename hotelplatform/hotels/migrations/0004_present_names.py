from typing import Any

from django.db import migrations

from hotelplatform.hotels.names import name_key


def remember_names(apps: Any, schema_editor: Any) -> None:
    """Where two hotels' names are now alike, the older gets the key and each keeps its spelling."""
    name = apps.get_model("hotels", "HotelName")
    rows = [
        name(
            organisation_id=hotel.organisation_id,
            hotel=hotel,
            key=name_key(hotel.name),
            name=hotel.name,
        )
        for hotel in apps.get_model("hotels", "Hotel").objects.order_by("pk")
    ]
    name.objects.bulk_create(rows, batch_size=500, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [("hotels", "0003_earlier_names")]

    operations = [migrations.RunPython(remember_names, migrations.RunPython.noop)]
