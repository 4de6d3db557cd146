from typing import Any

from django.db import migrations

PARTS = ("title", "text", "liked", "disliked")
BATCH = 5000


def read_again(apps: Any, schema_editor: Any) -> None:
    """Have reviews scored again where a site or the hotel added to the guest's words."""
    # Every command loads the migrations, and most need neither of these.
    from mlcore.text.language import detect_language
    from mlcore.text.reading import Reading, join_parts

    reviews = apps.get_model("reviews", "Review").objects
    scores = apps.get_model("reviews", "Score").objects
    rows, last = reviews.exclude(language="").order_by("pk").values("id", *PARTS), 0
    while batch := list(rows.filter(pk__gt=last)[:BATCH]):
        for parts in batch:
            last = parts.pop("id")
            if (words := Reading.of(parts).words) == join_parts(parts):
                continue
            language = detect_language(words) if words.strip() else ""
            if reviews.filter(pk=last).exclude(language=language).update(language=language):
                scores.filter(review=last).delete()
            else:
                scores.filter(review=last).update(basis="")


class Migration(migrations.Migration):
    dependencies = [("reviews", "0010_index_fingerprints")]

    operations = [migrations.RunPython(read_again, migrations.RunPython.noop)]
