from django.db import migrations
from django.db.migrations.state import StateApps
from django.db.models import F, Value
from django.db.models.functions import Exp, Greatest, Ln

ODDS_OF_THE_PRIOR = 9.0  # Every probability stored before this had the prior 0.9.
TINY = Value(1e-9)


def to_log_odds(apps: StateApps, schema_editor: object) -> None:
    positive = F("log_odds")
    odds = Greatest(positive, TINY) / Greatest(1.0 - positive, TINY) / ODDS_OF_THE_PRIOR
    apps.get_model("reviews", "Score").objects.update(log_odds=Ln(odds))


def to_probability(apps: StateApps, schema_editor: object) -> None:
    positive = 1.0 - 1.0 / (1.0 + Exp("log_odds") * ODDS_OF_THE_PRIOR)
    apps.get_model("reviews", "Score").objects.update(log_odds=positive)


class Migration(migrations.Migration):
    dependencies = [("reviews", "0002_versions_priors_and_topics")]

    operations = [migrations.RunPython(to_log_odds, to_probability)]
