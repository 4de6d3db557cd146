"""Starts the nightly job, and says how it went."""

import datetime as dt
import logging
from typing import Literal

from django.conf import settings
from django.db.models import Count, Max, Q
from django.utils import timezone

from hotelplatform.accounts.models import Organisation
from hotelplatform.common.hooks import NIGHTLY_TASKS
from hotelplatform.runs.models import Night, Run
from hotelplatform.runs.services import request_all_scoring

logger = logging.getLogger(__name__)

START_WITHIN = dt.timedelta(hours=1)
END_WITHIN = dt.timedelta(hours=6)


def start_night_if_due() -> None:
    """Start the latest night's scoring, once, however late and however many schedulers ask."""
    date = _latest_due(timezone.now()).date()
    if Night.objects.filter(date=date).exists():
        return
    # The night is recorded last, so that a crash leaves it due. Asking twice joins the same runs.
    runs = request_all_scoring()
    night, is_first = Night.objects.get_or_create(date=date)
    for run in runs:
        Night.objects.filter(run=run, date__lt=date).update(was_overtaken=True)
        Run.objects.filter(pk=run.pk).update(night=night)
    for name in NIGHTLY_TASKS if is_first else ():
        try:
            NIGHTLY_TASKS[name]()
        except Exception:  # Tidying can wait for the next night.
            logger.exception("%s failed", name)


def trouble_of(organisation: Organisation) -> Literal["failed", "late", ""]:
    """Say what went wrong with the latest night, unless a later run has made up for it."""
    now, runs = timezone.now(), Run.objects.of(organisation)
    due = _latest_due(now - START_WITHIN)
    if organisation.created_at < due and not Night.objects.filter(date__gte=due.date()).exists():
        return "late"
    for run in runs.filter(night__date__gte=due.date()).exclude(state=Run.State.DONE):
        if run.finished_at is None and run.created_at < now - END_WITHIN:
            return "late"
        made_up = runs.filter(kind=run.kind, pk__gt=run.pk, state=Run.State.DONE)
        if run.state == Run.State.FAILED and not made_up.exists():
            return "failed"
    return ""


def last_success() -> dt.datetime | None:
    nights = Night.objects.filter(was_overtaken=False).annotate(
        undone=Count("run", filter=~Q(run__state=Run.State.DONE)), end=Max("run__finished_at")
    )
    succeeded = nights.filter(undone=0, end__isnull=False)
    return succeeded.order_by("-date").values_list("end", flat=True).first()


def _latest_due(moment: dt.datetime) -> dt.datetime:
    day = timezone.localtime(moment) - dt.timedelta(hours=settings.NIGHTLY_HOUR)
    return day.replace(hour=settings.NIGHTLY_HOUR, minute=0, second=0, microsecond=0)
