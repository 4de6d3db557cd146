import datetime as dt
from typing import ClassVar, Self, TypeVar

from django.conf import settings
from django.db import models
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from hotelplatform.accounts.models import Owned
from hotelplatform.common.message_fields import MessageField


class Night(models.Model):
    """Records that the nightly job has been started for a date."""

    date = models.DateField(unique=True)
    was_overtaken = models.BooleanField(default=False)  # The next night found a run still open.


class Run(Owned):
    """Records one request to do a job, with its progress and its outcome."""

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


Row = TypeVar("Row", bound=models.Model)


class LeasedQuerySet(models.QuerySet[Row]):
    def available(self) -> Self:
        """Select the rows that are due and that no live worker holds, by the database's clock."""
        lease = dt.timedelta(seconds=settings.LEASE_SECONDS)
        return self.filter(
            models.Q(heartbeat=None) | models.Q(heartbeat__lt=Now() - lease),
            models.Q(due_at=None) | models.Q(due_at__lte=Now()),
        )


class Leased(models.Model):
    """Stands for work that one worker holds at a time (see leases.py), and is deleted once done."""

    attempts = models.PositiveSmallIntegerField(default=0)
    heartbeat = models.DateTimeField(null=True)
    due_at = models.DateTimeField(null=True)  # It is set for a delayed retry.

    objects: ClassVar[LeasedQuerySet[Self]] = LeasedQuerySet.as_manager()  # type: ignore[assignment]

    class Meta:
        abstract = True


class Chunk(Leased):
    """Holds a piece of a run that is still to do: a step of its job, and its arguments."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="chunks")
    queue = models.CharField(max_length=10)
    step = models.CharField(max_length=30, default="start")
    payload = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"Run {self.run_id}"


class Call(Leased):
    """Stands for a turn on the network queue to send one receiver what an `Outbox` owes it."""

    outbox = models.CharField(max_length=30)
    receiver = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["outbox", "receiver"], name="one_call")]

    def __str__(self) -> str:
        return f"Receiver {self.receiver} of {self.outbox}"
