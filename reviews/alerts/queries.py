"""Reads alerts."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

from hotelplatform.accounts.access import memberships
from hotelplatform.accounts.models import Organisation
from reviews.models import Alert


def alerts_of(organisation: Organisation) -> QuerySet[Alert]:
    """A hotel may have been marked as a competitor since."""
    return Alert.objects.of(organisation).filter(hotel__is_competitor=False).select_related("hotel")


def page_context(request: HttpRequest) -> dict[str, Any]:
    for member in memberships(request)[:1]:
        unseen = alerts_of(member.organisation).filter(pk__gt=member.last_seen_alert)
        return {"unseen_alerts": unseen.count()}
    return {}
