from django.db import models

from hotelplatform.accounts.models import Owned

MAX_NAME = 200


class Hotel(Owned):
    name = models.CharField(max_length=MAX_NAME)
    external_id = models.CharField(max_length=MAX_NAME, blank=True)  # A partner's own.
    is_competitor = models.BooleanField(default=False)  # Compared with, but never alerted on.
    revision = models.BigIntegerField(default=0)  # Goes up whenever its figures may have changed.
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["organisation", "name"], name="hotel_name"),
            models.UniqueConstraint(
                fields=["organisation", "external_id"],
                condition=~models.Q(external_id=""),
                name="hotel_external_id",
            ),
        ]
