"""Gathers the work that is waiting today at the hotels that a member or a key sees."""

import datetime as dt
from collections import defaultdict
from dataclasses import dataclass
from operator import attrgetter, itemgetter
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from hotelplatform.accounts.models import HotelAccess
from hotelplatform.hotels.models import Hotel
from reviews.actions.models import Action
from reviews.actions.queries import late_actions
from reviews.alerts.raising import NEWS_FOR
from reviews.inbox.queries import at_own_hotels, lasting, unanswered_by_hotel, urgent_open
from reviews.indexes.reading import ListedReviews
from reviews.models import Alert
from reviews.sources.connectors.models import Source
from reviews.sources.connectors.queries import broken_sources


class Unanswered(NamedTuple):
    hotel: int
    name: str
    reviews: int


@dataclass(frozen=True)
class Today:
    urgent: ListedReviews
    urgent_count: int
    unanswered: list[Unanswered]  # The hotel with the most comes first.
    growing: list[Alert]
    late: QuerySet[Action]
    late_count: int
    broken: list[Source]

    @property
    def unanswered_count(self) -> int:
        return sum(hotel.reviews for hotel in self.unanswered)


def work_for(reader: HotelAccess, *, with_expiring: bool) -> Today:
    organisation = reader.organisation
    own = Hotel.objects.visible_to(reader).filter(is_competitor=False)
    allowed = at_own_hotels(reader) & (Q() if with_expiring else lasting())
    urgent, waiting = urgent_open(organisation, allowed), unanswered_by_hotel(organisation, allowed)
    names = sorted(own.values_list("pk", "name"), key=itemgetter(1))
    unanswered = [Unanswered(pk, name, waiting[pk]) for pk, name in names if pk in waiting]
    late = late_actions(organisation).filter(hotel__in=own)
    return Today(
        urgent=urgent,
        urgent_count=urgent.count(),
        unanswered=sorted(unanswered, key=attrgetter("reviews"), reverse=True),
        growing=_growing_problems(own),
        late=late,
        late_count=late.count(),
        # A source belongs to the whole organisation, and its error may name any hotel.
        broken=[] if reader.is_limited else list(broken_sources(organisation)),
    )


def _growing_problems(hotels: QuerySet[Hotel]) -> list[Alert]:
    """Return the latest recent alert of each problem that no action has taken up."""
    recent = Alert.objects.filter(
        kind=Alert.Kind.PROBLEM, hotel__in=hotels, created_at__gte=timezone.now() - NEWS_FOR
    )
    latest: dict[tuple[int, str], Alert] = {}
    for alert in recent.select_related("hotel").order_by("-pk"):
        latest.setdefault((alert.hotel_id, alert.details["problem"]), alert)
    actions = Action.objects.filter(hotel__in={hotel for hotel, _ in latest})
    covered_until = defaultdict[tuple[int, str], dt.date](lambda: dt.date.min)
    for hotel, problem, fixed_on in actions.values_list("hotel", "problem", "fixed_on"):
        covered_until[hotel, problem] = max(covered_until[hotel, problem], fixed_on or dt.date.max)
    return [
        alert
        for key, alert in latest.items()
        if covered_until[key] < dt.date.fromisoformat(alert.details["periods"]["start"])
    ]
