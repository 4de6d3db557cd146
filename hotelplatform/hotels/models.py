from django.db import models

from hotelplatform.accounts.models import Owned

MAX_NAME = 200


class Hotel(Owned):
    name = models.CharField(max_length=MAX_NAME)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organisation", "name"], name="hotel_name")]
