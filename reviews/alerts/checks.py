"""Checks each hotel for drops and for growing problems, after its reviews are scored."""

import datetime as dt

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from hotelplatform.accounts.models import Organisation
from hotelplatform.hotels.models import Hotel
from reviews.alerts.drops import raise_drop
from reviews.alerts.queries import alerts_of
from reviews.alerts.raising import NEWS_FOR
from reviews.alerts.surges import raise_problem_alerts
from reviews.figures.headlines import Headline
from reviews.figures.hotel_summaries import make_summaries, store_summaries
from reviews.models import Alert, Review
from reviews.replies.tallies import renew_tallies
from reviews.results.active_models import ActiveModels, active_models_of
from reviews.results.queries import basis_of, unscored_reviews


def unchecked_hotels(
    organisation: Organisation, active_models: ActiveModels, basis: str
) -> QuerySet[Hotel]:
    """Return the hotels whose reviews or models have changed since their last check."""
    return Hotel.objects.of(organisation).exclude(
        checked_revision=F("revision"), checked_with=basis + active_models.key
    )


def check_hotels(organisation: Organisation, ids: list[int]) -> None:
    """Renew the hotels' summaries, raise alerts, and mark the fully scored hotels as checked."""
    hotels = Hotel.objects.of(organisation).filter(pk__in=ids)
    active_models = active_models_of(organisation)
    summaries = make_summaries(organisation, active_models, hotels)
    renew_tallies(organisation, ids)
    headlines = {summary.hotel_id: Headline.from_bytes(summary.figures) for summary in summaries}
    basis = basis_of(active_models)
    waiting = unscored_reviews(organisation, active_models, basis).filter(hotel__in=ids)
    scored_hotels = set(ids) - set(waiting.values_list("hotel", flat=True).distinct())
    news = {
        pk: headline.extent.last_date
        for pk, headline in headlines.items()
        if headline.extent.last_date
        and headline.extent.last_date >= timezone.localdate() - NEWS_FOR
        and not headline.pending
    }
    _withdraw_alerts(organisation, ids)
    # A hotel that is partly scored by an older model would seem to have new problems.
    for hotel in hotels.filter(pk__in=scored_hotels & news.keys(), is_competitor=False):
        raise_problem_alerts(hotel, active_models, news[hotel.pk])
    with transaction.atomic():
        for summary in store_summaries(organisation, summaries):
            pk = summary.hotel_id
            hotels.filter(pk=pk).update(
                checked_revision=summary.revision,
                checked_with=basis + active_models.key if pk in scored_hotels else "",
            )
            if headlines[pk].has_dropped and pk in news:
                raise_drop(hotels.get(pk=pk), headlines[pk])


def _withdraw_alerts(organisation: Organisation, hotels: list[int]) -> None:
    """Delete alerts whose reviews are gone, as after an undo. They would hold back a new one."""
    since = timezone.now() - dt.timedelta(days=365)
    alerts = alerts_of(organisation).filter(
        kind__in=(Alert.Kind.DROP, Alert.Kind.PROBLEM), hotel__in=hotels
    )
    for alert in alerts.filter(created_at__gt=since):
        period = [alert.details["periods"]["start"], alert.details["last_date"]]
        left = Review.objects.filter(
            hotel=alert.hotel, date__range=period, created_at__lte=alert.created_at
        )
        if left.count() < alert.details["after"]["count"] / 2:
            alert.delete()
