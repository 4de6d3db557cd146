"""Trained model versions, and the history of activations that says which ones are in use."""

from django.db import models

from hotelplatform.accounts.models import Organisation, Owned, OwnedQuerySet
from hotelplatform.common.message_fields import MessagesField


class ModelVersion(models.Model):
    # Only the bundled model has no organisation, and no file here.
    organisation = models.ForeignKey(Organisation, models.CASCADE, null=True)
    task = models.CharField(max_length=20)
    scope = models.CharField(max_length=50, blank=True)  # The id of its market, if it has one.
    name = models.CharField(max_length=60, unique=True)
    file = models.FileField(upload_to="models", blank=True)
    digest = models.CharField(max_length=64)  # The SHA-256 of its file.
    card = MessagesField()  # The model card: how it was trained, and what it measured.
    created_at = models.DateTimeField(auto_now_add=True)

    objects = OwnedQuerySet.as_manager()

    @property
    def is_active(self) -> bool:
        history = Activation.objects.filter(organisation=self.organisation_id, task=self.task)
        return self.pk in version_ids_by_scope(history).values()


class Activation(Owned):
    """A version took over some scopes of a task: languages for sentiment, a market for offers.

    For each scope the latest activation counts, so deleting it is a rollback.
    """

    task = models.CharField(max_length=20)
    version = models.ForeignKey(ModelVersion, models.RESTRICT, null=True)  # None: the bundled one.
    scopes = models.JSONField(db_column="languages")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        db_table = "reviews_activation"


def version_ids_by_scope(history: models.QuerySet[Activation]) -> dict[str, int]:
    """Replay the activations of one task. A scope that is left to the bundled model is absent."""
    rows = history.order_by("pk").values_list("scopes", "version")
    latest = {scope: version for scopes, version in rows for scope in scopes}
    return {scope: version for scope, version in latest.items() if version}
