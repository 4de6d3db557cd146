from collections.abc import Callable
from typing import Any

from django.db import migrations, models

from hotelplatform.common import encryption
from hotelplatform.common.wiping import rebuild_database


def convert_secrets(apps: Any, convert: Callable[[str], str]) -> int:
    """Return the number of rows that changed. Sessions can hold a secret too, so they end."""
    changed: int = apps.get_model("sessions.Session").objects.all().delete()[0]
    webhooks = apps.get_model("events.Webhook").objects
    for pk, secret in list(webhooks.values_list("pk", "secret")):
        changed += webhooks.filter(pk=pk).update(secret=convert(secret))
    authenticators = apps.get_model("mfa.Authenticator").objects
    for pk, data in list(authenticators.values_list("pk", "data")):
        converted = {name: convert(data[name]) for name in ("secret", "seed") if name in data}
        changed += authenticators.filter(pk=pk).update(data=data | converted)
    answers = apps.get_model("api.Answer").objects
    with_secret = models.Q(body__contains='"secret":"whsec_')
    with_secret |= models.Q(body__startswith=encryption.PREFIX)
    for pk, body in list(answers.filter(with_secret).values_list("pk", "body")):
        changed += answers.filter(pk=pk).update(body=convert(body))
    return changed


def encrypt_secrets(apps: Any, schema_editor: Any) -> None:
    if convert_secrets(apps, encryption.encrypt):
        rebuild_database()


def decrypt_secrets(apps: Any, schema_editor: Any) -> None:
    convert_secrets(apps, encryption.decrypt)


class Migration(migrations.Migration):
    dependencies = [
        ("api", "0001_initial"),
        ("events", "0001_initial"),
        ("mfa", "0001_initial"),
        ("sessions", "0001_initial"),
    ]

    operations = [
        migrations.AlterField("webhook", "secret", models.TextField()),
        migrations.RunPython(encrypt_secrets, decrypt_secrets),
    ]
