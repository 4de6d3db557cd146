from typing import Any

from django.db import migrations
from django.db.models import F

from hotelplatform.common.bulk import update_rows
from reviews.identity import traits_of

BATCH = 5000


def fill_fingerprints(apps: Any, schema_editor: Any) -> None:
    apps.get_model("reviews", "Erased").objects.update(first_hotel=F("hotel_id"))
    reviews, last = apps.get_model("reviews", "Review").objects.order_by("pk").values(), 0
    while rows := list(reviews.filter(pk__gt=last)[:BATCH]):
        digests = [
            (traits.identity(row["hotel_id"]), traits.fingerprint(row["hotel_id"]), row["id"])
            for row, traits in zip(rows, map(traits_of, rows), strict=True)
        ]
        update_rows("reviews_review", ["identity", "fingerprint"], digests)
        last = rows[-1]["id"]


class Migration(migrations.Migration):
    dependencies = [("reviews", "0008_fingerprints")]

    operations = [migrations.RunPython(fill_fingerprints, migrations.RunPython.noop)]
