"""Runs each source's sync, on the network queue or in a command, and records how it went."""

import datetime as dt
import logging
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from hotelplatform.accounts.models import Organisation
from hotelplatform.common.outbox import Outbox
from hotelplatform.intake.columns.report import CREATED, UPDATED
from hotelplatform.runs.workers.network import calling_here
from mlcore.errors import UserError
from mlcore.messages import Message
from reviews.changes import score_soon
from reviews.sources.connectors.errors import Busy
from reviews.sources.connectors.managing import request_sync
from reviews.sources.connectors.models import Source
from reviews.sources.connectors.sync.folder import sync_folder
from reviews.sources.connectors.sync.service import ServiceSync
from reviews.sources.connectors.sync.turns import Overtaken, require_turn

logger = logging.getLogger(__name__)

INTERVAL = dt.timedelta(hours=1)
SHORT_INTERVAL = dt.timedelta(minutes=5)  # For a folder, and after a service's first failure.
# Owners get a mail once a source has failed this often in a row, and for this long.
FAILURES_TO_TELL, FAILING_TO_TELL = 3, dt.timedelta(hours=1)


class SyncOutbox(Outbox):
    """Treats each source as a receiver, whose lease keeps two of its syncs from overlapping."""

    def due_receivers(self) -> Iterable[int]:
        return _due_sources().values_list("pk", flat=True)

    def send(self, receiver: int) -> None:
        if _due_sources().filter(pk=receiver).exists():
            with suppress(UserError, Overtaken):  # The source now holds its error, or is due again.
                _sync(receiver, Counter(), on_demand=False)


def sync_source(source: Source, counts: Counter[str] | None = None) -> Counter[str]:
    """Sync in this process. If it raises UserError, `counts` still holds what was stored."""
    counts = Counter() if counts is None else counts
    while Source.objects.filter(pk=source.pk, is_paused=False).exists():
        with calling_here("sync", source.pk), suppress(Overtaken):
            request_sync(source)  # If this process is killed, a worker goes on.
            _sync(source.pk, counts, on_demand=True)
            source.refresh_from_db()
            break
    return counts


def _due_sources() -> QuerySet[Source]:
    return Source.objects.filter(is_paused=False, due_at__lte=timezone.now())


def _sync(pk: int, counts: Counter[str], *, on_demand: bool) -> None:
    with transaction.atomic():
        sources = Source.objects.filter(pk=pk, is_paused=False)
        if not sources.update(turn=F("turn") + 1):
            raise Overtaken
        source = sources.select_related("organisation", "hotel").get()
    was_cut_short = source.bookmarks.exclude(started_at=None).exists()
    failure = None
    try:
        if source.is_folder:
            sync_folder(source, counts, on_demand=on_demand)
        else:
            ServiceSync(source, counts).run()
    except UserError as error:
        failure = error
    except Overtaken:
        raise
    except Exception as error:
        require_turn(source)
        logger.exception("Source %s could not be synced", pk)
        name = type(error).__name__
        failure = UserError(Message("Stopped by {name}. The worker's log has more.", name=name))
    finally:
        has_news = counts[CREATED] or counts[UPDATED] or (was_cut_short and not source.error)
        if has_news:
            with suppress(Organisation.DoesNotExist):
                score_soon(source.organisation)
    _record(source, counts, failure)
    if failure:
        raise failure


@transaction.atomic
def _record(source: Source, counts: Counter[str], failure: UserError | None) -> None:
    current = Source.objects.select_for_update().filter(pk=source.pk, turn=source.turn).first()
    if not current:
        raise Overtaken
    now, wait = timezone.now(), SHORT_INTERVAL if source.is_folder else INTERVAL
    current.counts = counts
    if failure:
        # A file's error can quote its cells.
        cause = "Its page says why." if source.is_folder else failure
        logger.info("Source %s failed. %s", source.pk, cause)
        current.error, current.failed_at = failure.message, now
        current.failing_since, current.failures = current.failing_since or now, current.failures + 1
        wait = SHORT_INTERVAL if current.failures == 1 else wait
        wait = max(wait, failure.delay) if isinstance(failure, Busy) else wait
        keeps_failing = current.failures >= FAILURES_TO_TELL
        if keeps_failing and now - current.failing_since >= FAILING_TO_TELL and settings.SENDS_MAIL:
            current.mail_due_at = now
    else:
        current.succeeded_at, current.error, current.failures, current.told = now, "", 0, []
        current.failing_since = current.mail_due_at = None
    if current.due_at == source.due_at:  # Otherwise another sync was asked for meanwhile.
        current.due_at = now + wait
    current.save()
