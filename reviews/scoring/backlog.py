"""Finds the reviews that wait for a score, and keeps out those that the model cannot take.

A hotel that a worker has checked has no such review until it changes, so only the other hotels are
searched. That keeps a run for one new review short. Every night, `find_missed` searches them all.
"""

import datetime as dt
import logging

from django.db import transaction
from django.db.models import Count, Exists, F, Min, OuterRef, Q, QuerySet

from hotelplatform.accounts.models import Organisation
from hotelplatform.common.bulk import listed
from hotelplatform.hotels.services import mark_changed
from reviews.alerts.checks import unchecked_hotels
from reviews.changes import announce
from reviews.models import Review, Score
from reviews.results.active_models import ActiveModels, active_models_of
from reviews.results.queries import basis_of, current_scores, readable_reviews, unscored_reviews

logger = logging.getLogger(__name__)

FEW_HOTELS = 50


def find_missed(organisation: Organisation) -> None:
    """Search all hotels for unscored reviews, and mark those that have any as changed."""
    active_models = active_models_of(organisation)
    waiting = unscored_reviews(organisation, active_models, basis_of(active_models))
    hotels = list(waiting.values_list("hotel", flat=True).distinct())
    with transaction.atomic():
        organisation.lock()
        mark_changed(hotels)


def unscored_among(
    organisation: Organisation, active_models: ActiveModels, ids: list[int]
) -> QuerySet[Review]:
    """Return those of the reviews that are unscored now.

    In a join, Postgres would read every score for each review until its statistics have caught up.
    """
    scores = current_scores(active_models, basis_of(active_models)).filter(review__in=listed(ids))
    unscored = set(ids).difference(scores.values_list("review", flat=True))
    return readable_reviews(organisation).filter(pk__in=listed(unscored))


def size_and_age(organisation: Organisation) -> tuple[int, dt.datetime | None]:
    """Return how many reviews wait, and since when the oldest that has never had a score does."""
    never_scored = ~Exists(Score.objects.filter(review=OuterRef("pk")))
    active_models = active_models_of(organisation)
    basis = basis_of(active_models)
    hotels = list(unchecked_hotels(organisation, active_models, basis).values_list("pk", flat=True))
    waiting = unscored_reviews(organisation, active_models, basis).filter(hotel__in=hotels)
    found = waiting.aggregate(count=Count("pk"), since=Min("queued_at", filter=Q(never_scored)))
    return found["count"], found["since"]


@transaction.atomic
def set_aside(organisation: Organisation, review: int, error: str) -> None:
    organisation.lock()
    logger.error("Review %s is set aside: %s", review, error)
    reviews = Review.with_expiring.of(organisation).filter(pk=review)
    reviews.update(error=error)
    announce(organisation, reviews)


@transaction.atomic
def put_back(organisation: Organisation) -> None:
    organisation.lock()
    failed = Review.with_expiring.of(organisation).exclude(error="")
    announce(organisation, failed)
    failed.update(error="")


def waiting_work(organisation: Organisation) -> tuple[list[int], QuerySet[Review]]:
    """Return the ids of the hotels that need a check, and the reviews to score before it.

    It runs under the organisation's lock, so it does not search many hotels for a few reviews. An
    edited one is then found by its hotel's check, which marks that hotel to be searched.
    """
    active_models = active_models_of(organisation)
    basis = basis_of(active_models)
    unchecked = unchecked_hotels(organisation, active_models, basis)
    hotels = searched = list(unchecked.order_by("pk").values_list("pk", flat=True))
    if len(hotels) > FEW_HOTELS:
        if (newest := _newer_than_any_score(organisation)).exists():
            return hotels, newest
        marked = unchecked.exclude(checked_with=basis + active_models.key)
        searched = list(marked.values_list("pk", flat=True))
    return hotels, unscored_reviews(organisation, active_models, basis).filter(hotel__in=searched)


def _newer_than_any_score(organisation: Organisation) -> QuerySet[Review]:
    # The sum hides the index of organisations, through which SQLite would sort every score.
    scores = Score.objects.alias(owner=F("organisation") + 0).filter(owner=organisation.pk)
    last = scores.order_by("-review_id").values_list("review", flat=True).first()
    return readable_reviews(organisation).filter(pk__gt=last or 0).order_by("pk")
