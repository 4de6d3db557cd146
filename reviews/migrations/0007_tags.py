from typing import Any

from django.db import migrations

SIGNS = {"positive": "+", "negative": "-"}
BATCH = 5000


def tags_of(opinions: Any, topics: Any, urgent: Any) -> str:
    """A copy of the one in tags.py, which may change after this migration."""
    tags = {SIGNS[one["polarity"]] + one["aspect"] for one in opinions}
    tags |= {
        f"t{SIGNS[one['polarity']]}{one['aspect']}/{one['topic'].replace('|', ' ')}"
        for one in topics
        if one["polarity"]
    }
    tags |= {"!" + one["matter"].replace("|", " ") for one in urgent}
    signs = [tag[0] for tag in tags]
    if signs.count("-") > signs.count("+"):
        tags.add("c")
    return "|".join(["", *sorted(tags), ""])


def tag_scores(apps: Any, schema_editor: Any) -> None:
    scores = apps.get_model("reviews", "Score").objects.order_by("pk")
    findings, last = scores.values_list("pk", "opinions", "topics", "urgent"), 0
    with schema_editor.connection.cursor() as cursor:
        while rows := list(findings.filter(pk__gt=last)[:BATCH]):
            updates = [(tags_of(*found), pk) for pk, *found in rows]
            cursor.executemany("UPDATE reviews_score SET tags = %s WHERE id = %s", updates)
            last = rows[-1][0]


class Migration(migrations.Migration):
    dependencies = [("reviews", "0006_web_app")]

    operations = [migrations.RunPython(tag_scores, migrations.RunPython.noop)]
