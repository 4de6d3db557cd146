"""Raises one alert for each recent urgent review."""

from collections.abc import Sequence

from django.db.models import Q
from django.utils import timezone

from hotelplatform.accounts.models import Organisation
from reviews.alerts.raising import NEWS_FOR, raise_alert
from reviews.models import Alert, Handling, Review, Score
from reviews.results.corrections import FALSE_ALARM
from reviews.results.filters import latest_possible_date


def raise_urgent_alerts(organisation: Organisation, scores: Sequence[Score]) -> None:
    """Raise the alerts. Call it in the transaction that stores the scores, so that none is lost."""
    flagged = {score.review_id: score.urgent for score in scores if score.urgent}
    since = timezone.now() - NEWS_FOR
    day = timezone.localdate(since)
    is_news = (
        Q(date__range=(day, latest_possible_date()))
        | Q(date=day.replace(day=1), date_is_month=True)
        | Q(date=None, last_import=None, created_at__gte=since)  # A partner sent it as it came.
    )
    reviews = Review.objects.filter(is_news, pk__in=flagged, hotel__is_competitor=False, alert=None)
    handled = FALSE_ALARM | Q(handling__state=Handling.State.DONE)
    for pk, hotel in reviews.exclude(handled).order_by("pk").values_list("pk", "hotel"):
        matters = sorted({flag["matter"] for flag in flagged[pk]})
        raise_alert(organisation, Alert.Kind.URGENT, hotel, {"matters": matters}, pk)
