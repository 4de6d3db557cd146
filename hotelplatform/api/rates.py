"""Counts each key's requests by the minute, in the database that all web processes share."""

import time
from dataclasses import dataclass

from django.conf import settings
from django.db import transaction
from django.db.models import Case, F, When
from django.db.models.functions import Greatest
from django.utils import timezone

from hotelplatform.accounts.models import ApiKey

WINDOW = 60  # Seconds.


@dataclass(frozen=True)
class Usage:
    spent: int
    seconds_left: int

    @property
    def is_over(self) -> bool:
        return self.spent > settings.API_RATE

    @property
    def headers(self) -> dict[str, str]:
        """Return the headers that draft-ietf-httpapi-ratelimit-headers defines."""
        remaining = max(settings.API_RATE - self.spent, 0)
        return {
            "RateLimit-Policy": f'"key";q={settings.API_RATE};w={WINDOW}',
            "RateLimit": f'"key";r={remaining};t={self.seconds_left}',
        }


@transaction.atomic
def spend(key: ApiKey, units: int = 1) -> Usage:
    """Count requests against the key. The UPDATE locks the row until the count is read."""
    window, elapsed = divmod(int(time.time()), WINDOW)
    row = ApiKey.objects.filter(pk=key.pk)
    row.update(
        spent=Case(When(window__gte=window, then=F("spent") + units), default=units),
        window=Greatest("window", window),  # A slow request must not bring back an old minute.
        used_at=timezone.now(),
    )
    return Usage(row.values_list("spent", flat=True).first() or 0, WINDOW - elapsed)
