import pytest
from allauth.mfa.models import Authenticator
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core import serializers, signing

from hotelplatform.api.models import Answer
from hotelplatform.events.models import Webhook
from tests.system.visitor import totp_code


def dump(*models):
    return "".join(serializers.serialize("json", model.objects.all()) for model in models)


def test_a_webhooks_secret_is_stored_encrypted_and_replayed_whole(rival, partner):
    api, body = partner(rival), {"url": "https://hooks.invalid/"}
    first, repeat = (
        api.post("/api/v1/webhooks/", body, "application/json", headers={"Idempotency-Key": "a"})
        for _ in range(2)
    )
    assert first.json()["secret"].startswith("whsec_")
    assert (repeat.json(), repeat["Idempotent-Replayed"]) == (first.json(), "true")
    assert first.json()["secret"].removeprefix("whsec_") not in dump(Webhook, Answer)


def test_two_factor_secrets_are_stored_encrypted_from_the_start(rival, run, client):
    password = run("add_member", "ana", "--org=rival", "--role=owner").strip()
    client.post("/login/", {"login": "ana", "password": password})
    client.post("/reauthenticate/", {"password": password})
    secret = client.get("/two-factor/totp/activate/").context["form"].secret
    with pytest.raises(ValueError):  # A session that is only signed reads as JSON.
        signing.loads(Session.objects.get().session_data, salt=SessionStore().key_salt)

    client.post("/two-factor/totp/activate/", {"code": totp_code(secret)})
    assert secret not in dump(Authenticator)
    assert Authenticator.objects.get(type="recovery_codes").data["seed"].startswith("encrypted:")
