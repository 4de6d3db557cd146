import uuid

from django.db import models
from django.utils import timezone

from hotelplatform.accounts.models import ApiKey, Owned


class Answer(Owned):
    """Keeps the reply to a request with an Idempotency-Key. It has no status until that ends."""

    key = models.ForeignKey(ApiKey, models.CASCADE, db_index=False)
    token = models.CharField(max_length=255)
    fingerprint = models.CharField(max_length=64)  # A hash of the path and the body.
    attempt = models.UUIDField(default=uuid.uuid4)
    started_at = models.DateTimeField(default=timezone.now, db_index=True)
    status = models.PositiveSmallIntegerField(null=True)
    body = models.TextField(blank=True)
    review = models.BigIntegerField(null=True, db_index=True)  # The review that the body quotes.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "token"], name="one_answer")]
