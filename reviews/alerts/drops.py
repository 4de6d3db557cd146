"""Checks each hotel after its reviews are scored, and alerts once on each real drop.

A drop is a fall in the share of positive reviews that chance and the mix of guests do not explain.
"""

import datetime as dt

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from hotelplatform.accounts.models import Organisation
from hotelplatform.hotels.models import Hotel
from mlcore.statistics.change import explain_change
from reviews.alerts.queries import alerts_of
from reviews.alerts.raising import NEWS_FOR, raise_alert
from reviews.figures.hotel_summaries import Headline, make_summaries, store_summaries
from reviews.figures.scored_reviews import sample_of, scored_reviews_in
from reviews.models import Alert, Review
from reviews.results.active_models import ActiveModels, active_models_of
from reviews.results.filters import DAY, Period, ReviewFilter
from reviews.results.queries import basis_of, unscored_reviews

# Stricter than a page's, since this test is repeated whenever reviews arrive.
DROP_ALPHA = 0.005


def unchecked_hotels(
    organisation: Organisation, active_models: ActiveModels, basis: str
) -> QuerySet[Hotel]:
    """Return the hotels whose reviews or models have changed since their last check."""
    return Hotel.objects.of(organisation).exclude(
        checked_revision=F("revision"), checked_with=basis + active_models.key
    )


def check_hotels(organisation: Organisation, ids: list[int]) -> None:
    """Renew the hotels' summaries, alert on drops, and mark the fully scored hotels as checked."""
    hotels = Hotel.objects.of(organisation).filter(pk__in=ids)
    active_models = active_models_of(organisation)
    summaries = make_summaries(organisation, active_models, hotels)
    basis = basis_of(active_models)
    waiting = unscored_reviews(organisation, active_models, basis).filter(hotel__in=ids)
    scored_hotels = set(ids) - set(waiting.values_list("hotel", flat=True).distinct())
    _withdraw_drops(organisation, ids)
    with transaction.atomic():
        for summary in store_summaries(organisation, summaries):
            hotels.filter(pk=summary.hotel_id).update(
                checked_revision=summary.revision,
                checked_with=basis + active_models.key if summary.hotel_id in scored_hotels else "",
            )
            headline = Headline.from_json(summary.figures)
            is_news = (headline.extent.last_date or dt.date.min) >= timezone.localdate() - NEWS_FOR
            if headline.has_dropped and is_news and not headline.pending:
                _raise_drop(hotels.get(pk=summary.hotel_id), headline)


def _withdraw_drops(organisation: Organisation, hotels: list[int]) -> None:
    """Delete alerts whose reviews are gone, as after an undo. They would hold back a new one."""
    since = timezone.now() - dt.timedelta(days=365)
    drops = alerts_of(organisation).filter(kind=Alert.Kind.DROP, hotel__in=hotels)
    for alert in drops.filter(created_at__gt=since):
        period = [alert.details["periods"]["start"], alert.details["last_date"]]
        left = Review.objects.filter(
            hotel=alert.hotel, date__range=period, created_at__lte=alert.created_at
        )
        if left.count() < alert.details["after"]["count"] / 2:
            alert.delete()


def _raise_drop(hotel: Hotel, headline: Headline) -> None:
    earlier, recent = headline.extent.earlier, headline.extent.recent
    if last := Alert.objects.filter(hotel=hotel, kind=Alert.Kind.DROP).order_by("pk").last():
        # Only a fall from where the last drop left it is another drop.
        since = dt.date.fromisoformat(last.details["last_date"]) + DAY
        earlier = Period(max(earlier.start or since, since), earlier.end)
    change = explain_change(
        *(sample_of(scored_reviews_in(ReviewFilter(hotel, period))) for period in (earlier, recent))
    )
    if change and change.real.value < 0 and change.real_p_value <= DROP_ALPHA:
        details = {
            "periods": earlier.parameters("before_") | recent.parameters(),
            "last_date": str(headline.extent.last_date),
            "before": vars(change.before),
            "after": vars(change.after),
            "real": vars(change.real),
            "aspects": [row.aspect for row in change.aspects if row.moved and row.change.value > 0],
        }
        if not hotel.is_competitor:
            raise_alert(hotel.organisation, Alert.Kind.DROP, hotel.pk, details)
