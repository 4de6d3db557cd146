from django.db import models

from hotelplatform.accounts.models import Organisation, OwnedQuerySet
from hotelplatform.common.message_fields import MessagesField


class ModelVersion(models.Model):
    # The bundled model alone has no organisation, and no file here.
    organisation = models.ForeignKey(Organisation, models.CASCADE, null=True)
    task = models.CharField(max_length=20)
    scope = models.CharField(max_length=50, blank=True)  # Within the task: a market's id.
    name = models.CharField(max_length=60, unique=True)
    file = models.FileField(upload_to="models", blank=True)
    digest = models.CharField(max_length=64)
    card = MessagesField()
    is_active = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = OwnedQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["organisation", "task", "scope"],
                condition=models.Q(is_active=True),
                name="one_active_version",
            )
        ]
