"""Alerts once on each real drop.

A drop is a fall in the share of positive reviews that chance and the mix of guests do not explain.
"""

import datetime as dt

from hotelplatform.hotels.models import Hotel
from mlcore.statistics.change import explain_change
from reviews.alerts.raising import raise_alert
from reviews.figures.headlines import Headline
from reviews.figures.scored_reviews import sample_of, scored_reviews_in
from reviews.models import Alert
from reviews.results.filters import DAY, Period, ReviewFilter

# Stricter than a page's, since this test is repeated whenever reviews arrive.
DROP_ALPHA = 0.005


def raise_drop(hotel: Hotel, headline: Headline) -> None:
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
