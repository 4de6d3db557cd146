"""Serves the inbox, which lists the reviews that need an answer."""

from django.contrib import messages
from django.db.models import Max, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from hotelplatform.accounts.access import for_editors, for_members
from hotelplatform.accounts.models import Member
from hotelplatform.hotels.models import Hotel
from hotelplatform.web.pages import paged
from reviews.inbox.forms import InboxForm
from reviews.inbox.review_rows import PAGE_SIZE, review_rows_context
from reviews.inbox.services import inbox_of, mark_done
from reviews.models import Handling, Review, Score
from reviews.results.filters import Period
from reviews.results.filtersets import PageSearchFilters
from reviews.results.history import HISTORY_AFTER_DAYS
from reviews.results.queries import LOW_RATED, NEWEST_FIRST, NOT_DONE


@for_members
def inbox(request: HttpRequest, member: Member) -> HttpResponse:
    form, search = InboxForm(request.GET), PageSearchFilters(request.GET)
    page = paged(request, _filtered(member, form).order_by(*NEWEST_FIRST), PAGE_SIZE)
    hotels = Hotel.objects.of(member.organisation).filter(is_competitor=False).order_by("name")
    context = {
        **review_rows_context(member, page, search),
        "page": page,
        "given": search.values | form.checked(),
        "hotels": hotels.values_list("pk", "name"),
        "newest": Score.objects.aggregate(pk=Max("pk"))["pk"],
        "newest_review": Review.objects.aggregate(pk=Max("pk"))["pk"],
        "history_days": HISTORY_AFTER_DAYS,
    }
    return render(request, "reviews/inbox/inbox.html", context)


@require_POST
@for_editors
def close_all(request: HttpRequest, member: Member) -> HttpResponse:
    """Mark as done all that the URL's filters find, but none that came after the page was drawn."""
    form = InboxForm(request.GET)
    given = form.checked()
    seen = Q(score__pk__lte=given["newest"] or 0) | (
        LOW_RATED & Q(pk__lte=given["newest_review"] or 0)
    )
    count = mark_done(member.organisation, _filtered(member, form).filter(seen, NOT_DONE))
    text = ngettext("%(count)s review is done.", "%(count)s reviews are done.", count)
    messages.success(request, text % {"count": f"{count:,}"})
    return redirect("inbox")


def _filtered(member: Member, form: InboxForm) -> QuerySet[Review]:
    given = form.checked()
    condition = Period(end=given["end"]).condition
    if given["state"] in ("", "open"):
        condition &= NOT_DONE
    elif given["state"] != "all":
        condition &= Q(state=given["state"])
    if given["hotel"]:
        condition &= Q(hotel__pk=given["hotel"])
    if given["assignee"] is not None:
        condition &= Q(handling__assignee__pk=given["assignee"] or None)
    with_corrected = given["state"] in ("all", Handling.State.DONE)
    reviews = inbox_of(member.organisation, with_corrected=with_corrected).filter(condition)
    return PageSearchFilters(form.data).filter_queryset(reviews)
