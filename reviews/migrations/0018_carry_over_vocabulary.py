import logging
from typing import Any

from django.db import migrations

logger = logging.getLogger(__name__)


def carry_over(apps: Any, schema_editor: Any) -> None:
    """Give every organisation what the installation added to its vocabulary file.

    The new model scores every review again, which applies the keywords. The file stays in place.
    """
    # Every command loads the migrations, and most need neither of these.
    from mlcore.errors import UserError
    from reviews.keywords.vocabulary_file import topics_in_file, vocabulary_path

    organisations = apps.get_model("accounts", "Organisation").objects.all()
    try:
        topics = topics_in_file() if organisations else []
    except UserError as error:
        logger.warning(
            "No topics were carried over from %s. Mend it, then run `hotelplatform vocabulary "
            "--org SLUG` for each organisation. %s",
            vocabulary_path(),
            str(error),
        )
        return
    model = apps.get_model("reviews", "KeywordTopic")
    for organisation in organisations:
        model.objects.bulk_create(model(organisation=organisation, **values) for values in topics)


class Migration(migrations.Migration):
    dependencies = [("reviews", "0017_problems_and_keywords")]

    operations = [migrations.RunPython(carry_over, migrations.RunPython.noop)]
