"""Renews the summaries and the running totals of changed hotels, so that pages find them ready."""

import datetime as dt
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Count, Max, Min, Sum
from django.utils import timezone

from hotelplatform.accounts.models import Organisation
from hotelplatform.hotels.models import Hotel
from hotelplatform.runs.jobs import JOBS, TRAINING
from hotelplatform.runs.models import Run
from reviews.figures.hotel_summaries import renew_summaries, stored_reviews_by_hotel, summary_key
from reviews.figures.scored_reviews import UNDATED, months_of
from reviews.figures.totals.counting import (
    CELL,
    WIDTH,
    cells_of,
    count_by_hotel,
    entries_of,
    summed,
)
from reviews.figures.totals.reading import BLOCK_SIZE, packed, stamps_in
from reviews.models import RunningTotal, TotalsBlock
from reviews.results.active_models import ActiveModels, active_models_of

PAUSE_SECONDS = 5
COLUMNS = ("first_day", "last_day", "by_hotel", "by_group", "entries")

_renewed: dict[int, tuple[Any, ...]] = {}  # How each organisation's hotels stood at its last turn.


def renew_changed_figures() -> None:
    _renew_changed(time.monotonic() // PAUSE_SECONDS)


@lru_cache(maxsize=1)
def _renew_changed(turn: float) -> None:
    """Renew each organisation that has changed, once no run is busy changing it further."""
    training = [kind for kind, job in JOBS.items() if job.queue == TRAINING]
    busy = Run.objects.filter(finished_at=None).exclude(kind__in=training).values("organisation")
    states = (
        Organisation.objects.exclude(pk__in=busy)
        .values_list("pk")
        .annotate(Count("hotel"), Max("hotel"), Sum("hotel__revision"))
        .annotate(Min("hotel__checked_with"), Max("hotel__checked_with"))
    )
    for pk, *hotels in states:
        if _renewed.get(pk) != (state := (timezone.localdate(), *hotels)):
            for organisation in Organisation.objects.filter(pk=pk):
                renew_figures(organisation)
            _renewed[pk] = state


def renew_figures(organisation: Organisation) -> None:
    active_models = active_models_of(organisation)
    renew_summaries(organisation, active_models)
    wanted = defaultdict(list)
    for pk, revision in Hotel.objects.of(organisation).order_by("pk").values_list("pk", "revision"):
        wanted[pk // BLOCK_SIZE].append([pk, revision])
    blocks = TotalsBlock.objects.of(organisation)
    current = blocks.filter(key=summary_key(active_models)).values_list("number", "revisions")
    stamps = {number: stamps_in(stored).tolist() for number, stored in current}
    for number, hotels in wanted.items():
        if stamps.get(number) != hotels:
            _write_block(organisation, active_models, number, [pk for pk, _ in hotels])
    if (emptied := blocks.exclude(number__in=list(wanted))).exists():
        with transaction.atomic():
            organisation.lock()
            emptied.delete()


def _write_block(
    organisation: Organisation, active_models: ActiveModels, number: int, hotels: list[int]
) -> None:
    stamps, parts = list[tuple[int, int]](), []
    for pk, revision, reviews in stored_reviews_by_hotel(organisation, active_models, hotels):
        parts.append(entries_of(reviews.where(reviews["day"] != UNDATED), len(stamps)))
        stamps.append((pk, revision))
    if not stamps:
        return
    rows = set(_running_totals(np.concatenate(parts), len(stamps)))
    with transaction.atomic():
        organisation.lock()
        block, _ = TotalsBlock.objects.update_or_create(
            organisation=organisation,
            number=number,
            defaults={
                "key": summary_key(active_models),
                "revisions": packed(np.array(stamps, "<i8")),
            },
        )
        # A new review changes only the last months, so the rest is left unwritten.
        stored = {
            (first, last, *map(bytes, arrays)): pk
            for pk, first, last, *arrays in block.totals.values_list("pk", *COLUMNS)
        }
        block.totals.filter(pk__in=[pk for row, pk in stored.items() if row not in rows]).delete()
        RunningTotal.objects.bulk_create(
            RunningTotal(block=block, **dict(zip(COLUMNS, row, strict=True)))
            for row in sorted(rows - stored.keys())
        )


def _running_totals(entries: np.ndarray, hotels: int) -> Iterator[tuple[Any, ...]]:
    """Yield the COLUMNS of the time before the first review, and of each month that has one."""
    entries = entries.take(np.argsort(entries["day"], kind="stable"))
    months, starts = np.unique(months_of(entries["day"]), return_index=True)
    first_days = [UNDATED, *months.tolist()]
    last_days = [*(months - 1).tolist(), dt.date.max.toordinal()]
    by_hotel, by_group = np.zeros((hotels, WIDTH)), np.zeros(0, CELL)
    for first, last, month in zip(first_days, last_days, np.split(entries, starts), strict=True):
        by_hotel += count_by_hotel(month, hotels)
        by_group = summed(np.concatenate([by_group, cells_of(month)]))
        yield first, last, packed(by_hotel), packed(by_group), packed(month)
