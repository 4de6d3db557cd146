"""Finds the reviews that wait for a score, and keeps out those that the model cannot take.

A hotel whose digest a worker has settled has none, so only the others are searched. That keeps a
run for one pushed review short however many are stored. The nightly survey searches them all.
"""

import datetime as dt
import logging
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet

from hotelplatform.accounts.models import Organisation
from hotelplatform.hotels.services import mark_changed
from hotelplatform.runs.jobs import Payload, id_chunks
from reviews.alerts.drops import unchecked_hotels
from reviews.changes import announce
from reviews.models import Review, Score
from reviews.results.active_models import active_models_of, refresh_prior
from reviews.results.queries import basis_of, unscored_reviews
from reviews.results.vocabulary import current_vocabulary

logger = logging.getLogger(__name__)

PLANNED_AT_ONCE = 200_000
HOTELS_AT_ONCE = 50


def plan(organisation: Organisation) -> Iterable[tuple[int, Payload]]:
    """Reviews first. Once none is left, the hotels whose figures they changed."""
    refresh_prior(organisation, if_cheap=True)
    hotels, waiting = _unchecked(organisation)
    if chunks := list(id_chunks(waiting.values_list("pk", flat=True)[:PLANNED_AT_ONCE])):
        return chunks
    starts = range(0, len(hotels), HOTELS_AT_ONCE)
    return [(0, {"hotels": hotels[start : start + HOTELS_AT_ONCE]}) for start in starts]


def survey(organisation: Organisation) -> None:
    refresh_prior(organisation)
    active_models = active_models_of(organisation)
    waiting = unscored_reviews(
        organisation, active_models, basis_of(active_models, current_vocabulary())
    )
    hotels = list(waiting.values_list("hotel", flat=True).distinct())
    with transaction.atomic():
        organisation.lock()
        mark_changed(hotels)


def backlog(organisation: Organisation) -> tuple[int, dt.datetime | None]:
    """The age is of those with no score at all: a new model makes no review late."""
    never_scored = ~Exists(Score.objects.filter(review=OuterRef("pk")))
    found = _unchecked(organisation)[1].aggregate(
        count=Count("pk"), since=Min("queued_at", filter=Q(never_scored))
    )
    return found["count"], found["since"]


@transaction.atomic
def set_aside(organisation: Organisation, review: int, error: str) -> None:
    organisation.lock()
    logger.error("Review %s is set aside: %s", review, error)
    one = Review.objects.of(organisation).filter(pk=review)
    one.update(error=error)
    announce(organisation, one)


@transaction.atomic
def put_back(organisation: Organisation) -> None:
    organisation.lock()
    failed = Review.objects.of(organisation).exclude(error="")
    announce(organisation, failed)
    failed.update(error="")


def _unchecked(organisation: Organisation) -> tuple[list[int], QuerySet[Review]]:
    active_models = active_models_of(organisation)
    basis = basis_of(active_models, current_vocabulary())
    unchecked = unchecked_hotels(organisation, active_models, basis)
    hotels = list(unchecked.order_by("pk").values_list("pk", flat=True))
    return hotels, unscored_reviews(organisation, active_models, basis).filter(hotel__in=hotels)
