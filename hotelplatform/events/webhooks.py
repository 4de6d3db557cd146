"""Manages webhooks, and signs, sends and retries their deliveries as Standard Webhooks asks."""

import base64
import datetime as dt
import json
import random
import secrets
import time
from collections.abc import Iterable
from typing import Any

import standardwebhooks
from django.utils import timezone

from hotelplatform.accounts.models import ApiKey
from hotelplatform.common.encryption import decrypt, encrypt
from hotelplatform.common.outbox import Outbox
from hotelplatform.events import targets
from hotelplatform.events.feed import live_webhooks
from hotelplatform.events.models import Delivery, Event, Webhook
from mlcore.errors import UserError

MINUTE, HOUR = 60, 3600
RETRY_AFTER = (5, 5 * MINUTE, 30 * MINUTE, *(hours * HOUR for hours in (2, 5, 10, 14, 20, 24)))
MAX_PER_KEY = 10
TURN_SECONDS = 20
REST = dt.timedelta(seconds=5)  # After a failure, for all of a webhook's deliveries.
ATTEMPTS_LOGGED = 30


def create_webhook(key: ApiKey, url: str, types: list[str]) -> Webhook:
    targets.check_url(url)
    if key.webhooks.count() >= MAX_PER_KEY:
        raise UserError("A key can have {limit} webhooks. Delete one first.", limit=MAX_PER_KEY)
    secret = encrypt("whsec_" + base64.b64encode(secrets.token_bytes(32)).decode())
    return key.webhooks.create(organisation=key.organisation, url=url, types=types, secret=secret)


def change_webhook(webhook: Webhook, values: dict[str, Any]) -> None:
    if "url" in values:
        targets.check_url(values["url"])
    # Its receiver may be mended, so it rests no longer.
    Webhook.objects.filter(pk=webhook.pk).update(**values, free_at=timezone.now())
    webhook.refresh_from_db()


def replay(delivery: Delivery) -> None:
    if not delivery.webhook.enabled:
        raise UserError("This webhook is turned off. Enable it first.")
    delivery.due_at, delivery.failures = timezone.now(), 0
    delivery.save(update_fields=["due_at", "failures"])


def payload_of(event: Event) -> dict[str, Any]:
    stamp = event.created_at.astimezone(dt.UTC).isoformat().replace("+00:00", "Z")
    return {"id": event.number, "type": event.type, "timestamp": stamp, "data": event.data}


class WebhookOutbox(Outbox):
    def due_receivers(self) -> Iterable[int]:
        now = timezone.now()
        due = Delivery.objects.filter(due_at__lte=now).values("webhook")
        return live_webhooks().filter(pk__in=due, free_at__lte=now).values_list("pk", flat=True)

    def send(self, receiver: int) -> None:
        """Send a webhook's due deliveries, oldest first, until one fails or its turn is over."""
        now, until = timezone.now(), time.monotonic() + TURN_SECONDS
        webhook = live_webhooks().filter(pk=receiver, free_at__lte=now)
        due = Delivery.objects.filter(webhook__in=webhook, due_at__lte=now)
        due = due.select_related("webhook", "event").order_by("due_at", "pk")
        while time.monotonic() < until and (delivery := due.first()):
            _attempt(delivery)


def _attempt(delivery: Delivery) -> None:
    """Send the delivery once. If that fails, rest its webhook and set the time of the retry."""
    now, webhook, status, asked, error = timezone.now(), delivery.webhook, None, "", ""
    body, name = json.dumps(payload_of(delivery.event)), f"msg_{delivery.message_id.hex}"
    signer = standardwebhooks.Webhook(decrypt(webhook.secret))
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "hotelplatform",
        "webhook-id": name,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": signer.sign(name, now, body),
    }
    try:
        status, asked = targets.post(webhook.url, body.encode(), headers)
    except UserError as failure:
        error = str(failure)
    log = [*delivery.attempts, {"at": now.isoformat(), "status": status, "error": error}]
    row, hook = Delivery.objects.filter(pk=delivery.pk), Webhook.objects.filter(pk=webhook.pk)
    if status and 200 <= status < 300:
        row.update(attempts=log[-ATTEMPTS_LOGGED:], due_at=None, failures=0)
        hook.update(succeeded_at=now)
        return

    rest = max(REST, dt.timedelta(seconds=min(int(asked[:9]), HOUR) if asked.isdecimal() else 0))
    due_at = None
    if status != 410 and delivery.failures < len(RETRY_AFTER):
        wait = dt.timedelta(seconds=RETRY_AFTER[delivery.failures] * random.uniform(1, 1.1))
        due_at = timezone.now() + max(wait, rest)
    row.update(attempts=log[-ATTEMPTS_LOGGED:], due_at=due_at, failures=delivery.failures + 1)
    hook.update(free_at=timezone.now() + rest)
    has_worked_since = webhook.succeeded_at and webhook.succeeded_at > delivery.event.created_at
    if status == 410 or not (due_at or has_worked_since):
        hook.update(enabled=False)
