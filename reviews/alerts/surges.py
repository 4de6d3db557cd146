"""Alerts once on each problem that suddenly grows at a hotel."""

import datetime as dt
from collections.abc import Iterator
from typing import Any

from django.db import transaction
from django.utils import timezone

from hotelplatform.hotels.models import Hotel
from mlcore.statistics.contrasts import BASE_DAYS, SURGE_DAYS, surge
from reviews.alerts.raising import NEWS_FOR, raise_alert
from reviews.figures.problem_counts import problem_sample_of
from reviews.figures.scored_reviews import scored_reviews_in
from reviews.models import Alert
from reviews.results.active_models import ActiveModels
from reviews.results.filters import DAY, Period, ReviewFilter

Details = dict[str, Any]


def raise_problem_alerts(hotel: Hotel, active_models: ActiveModels, last_date: dt.date) -> None:
    """Check a fully scored hotel, whose newest review is of `last_date`."""
    told = _last_alerts(hotel)
    if found := list(_surges(hotel, active_models, last_date, told)):
        with transaction.atomic():
            hotel.organisation.lock()
            # Meanwhile another worker may have raised them, or the hotel may have been deleted.
            if _last_alerts(hotel) == told and Hotel.objects.filter(pk=hotel.pk).exists():
                for details in found:
                    raise_alert(hotel.organisation, Alert.Kind.PROBLEM, hotel.pk, details)


def _last_alerts(hotel: Hotel) -> dict[str, Details]:
    alerts = Alert.objects.filter(hotel=hotel, kind=Alert.Kind.PROBLEM).order_by("pk")
    return {details["problem"]: details for details in alerts.values_list("details", flat=True)}


def _surges(
    hotel: Hotel, active_models: ActiveModels, last_date: dt.date, told: dict[str, Details]
) -> Iterator[Details]:
    def age_of(day: str) -> int:
        return (last_date - dt.date.fromisoformat(day)).days

    period = Period(last_date - (max(SURGE_DAYS) + BASE_DAYS) * DAY, last_date)
    reviews = scored_reviews_in(ReviewFilter(hotel, period), active_models).marked("read")
    sample = problem_sample_of(reviews)
    ages = last_date.toordinal() - reviews["day"]
    is_news = ages <= (last_date - (timezone.localdate() - NEWS_FOR)).days
    for name, lately in zip(sample.names, sample.complaints[is_news].T, strict=True):
        last = told.get(name)
        window = (age_of(last["periods"]["start"]), age_of(last["last_date"])) if last else None
        if lately.any() and (found := surge(sample, name, ages, window)):
            base_start, start, contrast = found
            earlier = Period(last_date - base_start * DAY, last_date - (start + 1) * DAY)
            recent = Period(last_date - start * DAY, last_date)
            yield {
                "problem": name,
                "periods": earlier.parameters("before_") | recent.parameters(),
                "last_date": str(last_date),
                "before": vars(contrast.base),
                "after": vars(contrast.focus),
            }
