import datetime as dt

from django.conf import settings
from django.db import models
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from hotelplatform.accounts.models import Owned
from hotelplatform.common.message_fields import MessageField


class Night(models.Model):
    """That the nightly job has been started for a date."""

    date = models.DateField(unique=True)
    was_overtaken = models.BooleanField(default=False)  # The next took over a run still open.


class Run(Owned):
    class State(models.TextChoices):
        QUEUED = "queued", _("Queued")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    kind = models.CharField(max_length=30)
    subject = models.CharField(max_length=50, blank=True)  # Such as a market's or an import's id.
    night = models.ForeignKey(Night, models.SET_NULL, null=True)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    total = models.PositiveIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)
    deaths = models.PositiveSmallIntegerField(default=0)  # Deadly chunks since the last good one.
    error = MessageField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    served_at = models.DateTimeField(default=timezone.now)  # Its place in line for a worker.
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["organisation", "kind", "subject"],
                condition=models.Q(finished_at=None),
                name="one_open_run",
            )
        ]


class ChunkQuerySet(models.QuerySet["Chunk"]):
    def available(self) -> "ChunkQuerySet":
        """Waiting, or held by a worker that has gone silent. The database's clock decides."""
        lease = dt.timedelta(seconds=settings.LEASE_SECONDS)
        return self.filter(models.Q(heartbeat=None) | models.Q(heartbeat__lt=Now() - lease))


class Chunk(models.Model):
    """A piece of a run that is still to do. It is deleted once done."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="chunks")
    queue = models.CharField(max_length=10)
    payload = models.JSONField(default=dict)
    attempts = models.PositiveSmallIntegerField(default=0)
    heartbeat = models.DateTimeField(null=True)

    objects = ChunkQuerySet.as_manager()
