"""Reads which of a hotel's reviews were answered and how soon, and caches that for the last year.

A `ReplyCache` holds while its hotel's revision does. Workers renew it, and so does a page.
"""

import datetime as dt
import math
from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache
from typing import Any

import numpy as np
from django.conf import settings
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, QuerySet
from django.utils import timezone
from numpy.typing import NDArray

from hotelplatform.accounts.models import Organisation
from hotelplatform.common.bulk import listed
from hotelplatform.hotels.models import Hotel
from reviews.models import CAME_ANSWERED, CAME_UNANSWERED, HAS_WORDS, Reply, ReplyCache, Review
from reviews.results.answering import earliest
from reviews.results.filters import DAY, Period

CACHED_DAYS = 365
BLOCK = 500  # Of hotels.
OWN_REPLY_STATES = [state for state in Reply.State if state != Reply.State.REJECTED]
# A row counts some reviews of one day, or one reply. Its wait is in seconds, or else NaN.
ROW = np.dtype([("day", "<i4"), ("reviews", "<i4"), ("answered", "?"), ("wait", "<f8")])

Tallies = dict[tuple[int, str], NDArray[Any]]  # Rows by hotel and source.


def read_tallies(hotel_ids: Collection[int], period: Period) -> Tallies:
    """Count the unanswered in their index, and read only the rows of the others."""
    reviews = Review.objects.filter(HAS_WORDS, period.condition, hotel__in=hotel_ids)
    rows = defaultdict[tuple[int, str], list[Any]](list)
    came_unanswered = reviews.filter(CAME_UNANSWERED)
    days = came_unanswered.values_list("hotel", "date", "source").annotate(count=Count("*"))
    for hotel, date, source, count in days:
        rows[hotel, source].append((_day(date), count, False, math.nan))
    columns = ("hotel", "source", "date", "date_is_month", "received_at", "replied_at")
    for answered, is_counted in (
        (reviews.filter(CAME_ANSWERED), False),
        (came_unanswered.filter(own_reply__state__in=OWN_REPLY_STATES), True),
    ):
        found = answered.values_list(*columns, "own_reply__replied_at").iterator()
        for hotel, source, date, is_month, received_at, *times in found:
            wait = None
            if (replied_at := earliest(*times)) and date and not is_month:
                wait = _wait(date, received_at, replied_at)
            seconds = math.nan if wait is None else wait.total_seconds()
            rows[hotel, source].append((_day(date), not is_counted, True, seconds))
    return {key: np.array(tally, ROW) for key, tally in rows.items()}


def recent_tallies(
    organisation: Organisation, hotel_ids: Collection[int], days: int, *, pooled: bool = False
) -> Tallies:
    """Return what `read_tallies` would for the last days, which are at most CACHED_DAYS.

    If they are pooled, each source's rows all go under the first hotel that has it.
    """
    renew_tallies(organisation, hotel_ids)
    parts, pools = defaultdict(list), dict[str, int]()
    cached = ReplyCache.objects.filter(hotel__in=listed(hotel_ids)).order_by("hotel")
    for hotel, sources, stored in cached.values_list("hotel", "sources", "rows"):
        start = 0
        for source, size in sources:
            end = start + size * ROW.itemsize
            owner = pools.setdefault(source, hotel) if pooled else hotel
            parts[owner, source].append(stored[start:end])
            start = end
    first, tallies = _day(timezone.localdate()) - days, {}
    for key, its_parts in parts.items():
        rows = np.frombuffer(b"".join(its_parts), ROW)
        if len(recent := rows.compress(rows["day"] >= first)):
            tallies[key] = recent
    return tallies


def pooled_tallies(organisation: Organisation, hotels: QuerySet[Hotel], days: int) -> Tallies:
    """Pool many hotels' recent tallies, reading only the blocks of hotels that have changed."""
    revisions, tallies = tuple(hotels.order_by("pk").values_list("pk", "revision")), Tallies()
    stamp = organisation.created_at, timezone.localdate(), settings.TIME_ZONE
    for start in range(0, len(revisions), BLOCK):
        tallies |= _block(organisation, revisions[start : start + BLOCK], days, stamp)
    return tallies


@lru_cache(maxsize=100)
def _block(
    organisation: Organisation, revisions: tuple[tuple[int, int], ...], days: int, stamp: object
) -> Tallies:
    tallies = recent_tallies(organisation, [pk for pk, _ in revisions], days, pooled=True)
    for key, rows in tallies.items():  # One row can count all that are unanswered.
        unanswered = (0, rows["reviews"][~rows["answered"]].sum(), False, math.nan)
        tallies[key] = np.append(rows.compress(rows["answered"]), np.array(unanswered, ROW))
    return tallies


def renew_tallies(organisation: Organisation, hotel_ids: Collection[int]) -> None:
    hotels = Hotel.objects.of(organisation).filter(pk__in=listed(hotel_ids))
    current = ReplyCache.objects.filter(
        hotel=OuterRef("pk"), revision=OuterRef("revision"), time_zone=settings.TIME_ZONE
    )
    outdated = hotels.exclude(Exists(current))
    # The revisions are read first, so that a write meanwhile leaves the cache outdated.
    if not (revisions := dict(outdated.values_list("pk", "revision"))):
        return
    by_hotel = defaultdict[int, dict[str, NDArray[Any]]](dict)
    period = Period(timezone.localdate() - CACHED_DAYS * DAY)
    for (hotel, source), tally in read_tallies(list(revisions), period).items():
        by_hotel[hotel][source] = tally
    with transaction.atomic():
        organisation.lock()
        ReplyCache.objects.bulk_create(
            [
                ReplyCache(
                    organisation=organisation,
                    hotel_id=pk,
                    revision=revisions[pk],
                    time_zone=settings.TIME_ZONE,
                    sources=[(source, len(tally)) for source, tally in by_hotel[pk].items()],
                    rows=b"".join(tally.tobytes() for tally in by_hotel[pk].values()),
                )
                for pk in revisions.keys() & hotels.values_list("pk", flat=True)
            ],
            update_conflicts=True,
            unique_fields=["hotel"],
            update_fields=["revision", "time_zone", "sources", "rows"],
        )


def _day(date: dt.date | None) -> int:
    return date.toordinal() if date else 0


def _wait(
    date: dt.date, received_at: dt.datetime | None, replied_at: dt.datetime
) -> dt.timedelta | None:
    """Return the time to answer, in whole days unless both times of day are known."""
    replied_at = replied_at.astimezone(timezone.get_default_timezone())
    has_time = replied_at.time() != dt.time.min  # A bare date is stored as its midnight.
    if received_at and has_time and abs(received_at.date() - date) <= DAY:
        wait = replied_at - received_at
    else:
        wait = replied_at.date() - date
    # Time zones explain a reply up to a day early. An earlier one was to a review since rewritten.
    return max(wait, dt.timedelta()) if wait >= -DAY else None
