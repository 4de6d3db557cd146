"""Raises one alert for each urgent review and each real drop. Old news raises none."""

import datetime as dt
from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from hotelplatform.accounts.access import memberships
from hotelplatform.accounts.models import Organisation
from hotelplatform.events.feed import emit
from hotelplatform.events.models import Event
from hotelplatform.hotels.models import Hotel
from mlcore.statistics.change import explain_change
from reviews.digests import Headline, make_digests, store_digests
from reviews.facts import facts_in, sample_of
from reviews.models import Alert, Handling, Review, Score
from reviews.queries import basis_of, unscored_reviews
from reviews.scope import DAY, Period, Scope, latest_possible_date
from reviews.versions import serving_of
from reviews.vocabulary import current_vocabulary

NEWS_FOR = dt.timedelta(days=35)  # Long enough for a file that is uploaded once a month.
# Stricter than a page's, since this test is repeated whenever reviews arrive.
DROP_ALPHA = 0.005


def raise_urgent_alerts(organisation: Organisation, scores: Sequence[Score]) -> None:
    """In the transaction that stores the scores, so that neither is without the other."""
    flagged = {score.review_id: score.urgent for score in scores if score.urgent}
    since = timezone.now() - NEWS_FOR
    day = timezone.localdate(since)
    is_news = (
        Q(date__range=(day, latest_possible_date()))
        | Q(date=day.replace(day=1), date_is_month=True)
        | Q(date=None, last_import=None, created_at__gte=since)  # A partner sent it as it came.
    )
    reviews = Review.objects.filter(is_news, pk__in=flagged, hotel__is_competitor=False, alert=None)
    handled = Q(handling__is_false_alarm=True) | Q(handling__state=Handling.State.DONE)
    for pk, hotel in reviews.exclude(handled).order_by("pk").values_list("pk", "hotel"):
        matters = sorted({flag["matter"] for flag in flagged[pk]})
        _raise(organisation, Alert.Kind.URGENT, hotel, {"matters": matters}, pk)


def watch_hotels(organisation: Organisation, ids: list[int]) -> None:
    """Renew their digests, and alert on those that have dropped."""
    hotels = Hotel.objects.of(organisation).filter(pk__in=ids)
    serving = serving_of(organisation)
    digests, basis = (
        make_digests(organisation, serving, hotels),
        basis_of(serving, current_vocabulary()),
    )
    waiting = unscored_reviews(organisation, serving, basis).filter(hotel__in=ids)
    unsettled = set(waiting.values_list("hotel", flat=True).distinct())
    for digest in digests:
        digest.settled_on = "" if digest.hotel_id in unsettled else basis
    _withdraw_drops(organisation, ids)
    with transaction.atomic():
        for digest in store_digests(organisation, digests):
            headline = Headline.from_json(digest.figures)
            is_news = (headline.extent.last_date or dt.date.min) >= timezone.localdate() - NEWS_FOR
            if headline.has_dropped and is_news and not headline.pending:
                _raise_drop(hotels.get(pk=digest.hotel_id), headline)


def alerts_of(organisation: Organisation) -> QuerySet[Alert]:
    """A hotel may have been marked as a competitor since."""
    return Alert.objects.of(organisation).filter(hotel__is_competitor=False).select_related("hotel")


def page_context(request: HttpRequest) -> dict[str, Any]:
    for member in memberships(request)[:1]:
        unseen = alerts_of(member.organisation).filter(pk__gt=member.last_seen_alert)
        return {"unseen_alerts": unseen.count()}
    return {}


def _withdraw_drops(organisation: Organisation, hotels: list[int]) -> None:
    """Those whose reviews are gone, as after an undone import. They would hold back a real one."""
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
    change = explain_change(*(sample_of(facts_in(Scope(hotel, one))) for one in (earlier, recent)))
    if change and change.real.value < 0 and change.real_p_value <= DROP_ALPHA:
        details = {
            "periods": earlier.parameters("before_") | recent.parameters(),
            "last_date": str(headline.extent.last_date),
            "before": vars(change.before),
            "after": vars(change.after),
            "real": vars(change.real),
            "aspects": [one.aspect for one in change.aspects if one.moved and one.change.value > 0],
        }
        if not hotel.is_competitor:
            _raise(hotel.organisation, Alert.Kind.DROP, hotel.pk, details)


def _raise(
    organisation: Organisation, kind: str, hotel: int, details: Any, review: int | None = None
) -> None:
    alert = Alert.objects.create(
        organisation=organisation,
        kind=kind,
        hotel_id=hotel,
        review_id=review,
        details=details,
        mail_due_at=timezone.now() if settings.SENDS_MAIL else None,
    )
    reviews = [review] if review else []
    data = {"hotel": hotel, "alert": alert.pk, "kind": kind, "reviews": reviews}
    emit(organisation, Event.Type.ALERT_RAISED, [data])
