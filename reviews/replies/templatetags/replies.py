"""Shows a hotel's response rates, and a time to answer in words."""

import datetime as dt

from django.template import Library
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from hotelplatform.hotels.models import Hotel
from reviews.replies.rates import RECENT_DAYS, recent_rates

register = Library()


@register.inclusion_tag("reviews/replies/of_hotel.html")
def hotel_replies(hotel: Hotel) -> dict[str, object]:
    rates = None
    if not hotel.is_competitor:
        rates = recent_rates(hotel.organisation, [hotel.pk], RECENT_DAYS)
    return {"hotel": hotel, "rates": rates, "days": RECENT_DAYS}


@register.filter
def wait_in_words(wait: dt.timedelta | None) -> str:
    if wait is None:
        return "–"
    if not wait:  # Only the days are known.
        return _("the same day")
    if (hours := max(round(wait / dt.timedelta(hours=1)), 1)) < 24:
        return ngettext("%(count)s hour", "%(count)s hours", hours) % {"count": hours}
    days = round(wait / dt.timedelta(days=1))
    return ngettext("%(count)s day", "%(count)s days", days) % {"count": days}
