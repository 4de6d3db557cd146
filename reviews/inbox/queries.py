"""Finds the reviews that are waiting for someone, for the inbox and for the first page.

The conditions here are on `ListEntry`.
"""

from typing import Any

from django.db.models import Count, Exists, OuterRef, Q
from django.utils import timezone

from hotelplatform.accounts.models import HotelAccess, Member, Organisation, in_hotels
from hotelplatform.hotels.models import Hotel
from reviews.inbox.forms import MINE_TAB, UNANSWERED_TAB
from reviews.indexes import lists
from reviews.indexes.facets import clues_for
from reviews.indexes.reading import ListedReviews, SearchedList, dated_in, entries_on
from reviews.models import Handling, Review
from reviews.replies.rates import last_days
from reviews.results.active_models import active_models_of
from reviews.results.filters import DAY, Period
from reviews.results.filtersets import SearchFilters
from reviews.results.history import HISTORY_AFTER_DAYS
from reviews.results.queries import review_results

State = Handling.State


def at_own_hotels(reader: HotelAccess) -> Q:
    """Name the competitors. Given all own hotels, a database would read each one's entries."""
    competitors = Hotel.objects.of(reader.organisation).filter(is_competitor=True)
    return in_hotels(reader.hotel_ids) & ~Q(
        hotel__in=list(competitors.values_list("pk", flat=True))
    )


def lasting() -> Q:
    return ~Q(review__in=Review.with_expiring.filter(expires_at__isnull=False).values("pk"))


def urgent_open(organisation: Organisation, condition: Q) -> ListedReviews:
    """Return the recent urgent reviews that are not done. One with no date goes by its arrival."""
    arrived = Review.with_expiring.filter(
        pk=OuterRef("review"), created_at__gte=timezone.now() - HISTORY_AFTER_DAYS * DAY
    )
    recent = _is_recent() | Q(Exists(arrived), date=lists.UNDATED)
    return ListedReviews(organisation, entries_on(organisation, lists.URGENT, condition, recent))


def unanswered_by_hotel(organisation: Organisation, condition: Q) -> dict[int, int]:
    """Count what the inbox's Unanswered tab lists."""
    entries = entries_on(organisation, lists.UNANSWERED, condition, _is_recent())
    return dict(entries.values_list("hotel").annotate(count=Count("*")))


def inbox_of(
    member: Member, given: dict[str, Any], search: SearchFilters
) -> ListedReviews | SearchedList:
    """Return what the inbox lists for the values of an `InboxForm` and a search."""
    organisation, state, name = member.organisation, given["state"], _list_for(given)
    entries = entries_on(organisation, name, at_own_hotels(member))
    entries = entries.filter(dated_in(Period(end=given["end"])))
    if given["tab"] == UNANSWERED_TAB:
        entries = entries.filter(_is_recent())
    if given["hotel"]:
        entries = entries.filter(hotel__pk=given["hotel"])
    if state == State.IN_PROGRESS:
        entries = entries.filter(_handled(organisation, state=state))
    if assignee := member.pk if given["tab"] == MINE_TAB else given["assignee"]:
        entries = entries.filter(_handled(organisation, assignee__pk=assignee))
    elif assignee is not None:
        entries = entries.exclude(_handled(organisation, assignee__isnull=False))
    whole = ListedReviews(organisation, entries)
    if state not in State.values and not any(search.values.values()):
        return whole
    reviews = review_results(organisation, active_models_of(organisation), with_expiring=True)
    if state in State.values:
        reviews = reviews.filter(Q(state=state))
    is_short = given["hotel"] or assignee or state == State.IN_PROGRESS
    clues = [] if is_short else clues_for(search.values | {"state": state, "list": name})
    return SearchedList(whole, search.filter_queryset(reviews), clues)


def _list_for(given: dict[str, Any]) -> str:
    with_done = given["state"] in ("all", State.DONE)
    if given["tab"] == UNANSWERED_TAB:
        return lists.UNANSWERED_OR_DONE if with_done else lists.UNANSWERED
    return lists.INBOX if with_done else lists.OPEN


def _is_recent() -> Q:
    return dated_in(last_days(HISTORY_AFTER_DAYS))


def _handled(organisation: Organisation, **values: Any) -> Q:
    return Q(review__in=Handling.objects.of(organisation).filter(**values).values("review"))
