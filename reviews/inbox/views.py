"""Serves the inbox, which lists the reviews that need following up or an answer."""

from django.contrib import messages
from django.db.models import Max, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from hotelplatform.accounts.access import for_editors, for_members, keeps_to_hotels
from hotelplatform.accounts.models import Member
from hotelplatform.accounts.queries import members_of
from hotelplatform.web.pages import refusal_shown
from mlcore.errors import UserError
from reviews.inbox.forms import InboxForm, SelectionForm
from reviews.inbox.queries import inbox_of
from reviews.inbox.review_rows import INBOX, PAGE_SIZE, review_rows_context
from reviews.inbox.services import assign, mark_done
from reviews.models import Review, Score
from reviews.replies.services import mark_answered
from reviews.results.filtersets import PageSearchFilters
from reviews.results.history import HISTORY_AFTER_DAYS
from reviews.results.queries import LOW_RATED, NOT_DONE


@for_members
@keeps_to_hotels
def inbox(request: HttpRequest, member: Member) -> HttpResponse:
    form, search = InboxForm(member, request.GET), PageSearchFilters(request.GET)
    page = inbox_of(member, form.checked(), search).page(request, PAGE_SIZE)
    context = {
        **review_rows_context(member, page, search, INBOX),
        "page": page,
        "given": search.values | form.checked(),
        "form": form,
        "newest": Score.objects.aggregate(pk=Max("pk"))["pk"],
        "newest_review": Review.with_expiring.aggregate(pk=Max("pk"))["pk"],
        "history_days": HISTORY_AFTER_DAYS,
    }
    return render(request, "reviews/inbox/inbox.html", context)


@require_POST
@for_editors
@keeps_to_hotels
def close_all(request: HttpRequest, member: Member) -> HttpResponse:
    """Mark as done all that the URL's filters find, but none that came after the page was drawn."""
    given = InboxForm(member, request.GET).checked()
    seen = Q(pk__lte=given["newest_review"] or 0)
    if not given["tab"]:
        seen = Q(score__pk__lte=given["newest"] or 0) | (LOW_RATED & seen)
    reviews = inbox_of(member, given, PageSearchFilters(request.GET)).unordered
    messages.success(request, _mark_done(member, reviews.filter(seen, NOT_DONE)))
    return redirect(reverse("inbox", query={"tab": given["tab"]} if given["tab"] else None))


@require_POST
@for_editors
@keeps_to_hotels
def handle_selected(request: HttpRequest, member: Member) -> HttpResponse:
    """Handle the ticked reviews, and return to the list that the URL's filters find."""
    form = SelectionForm(request.POST)
    with refusal_shown(request):
        given, ids = form.checked(), form.selected(request.POST.getlist("review"))
        reviews = Review.with_expiring.visible_to(member).filter(pk__in=ids)
        if given["do"] == "done":
            report = _mark_done(member, reviews)
        elif given["do"] == "answered":
            report = _mark_answered(member, reviews)
        else:
            report = _assign(member, reviews, given["assignee"])
        messages.success(request, report)
    return redirect(reverse("inbox", query=request.GET))


def _mark_done(member: Member, reviews: QuerySet[Review]) -> str:
    count = mark_done(member.organisation, reviews)
    text = ngettext("%(count)s review is done.", "%(count)s reviews are done.", count)
    return text % {"count": f"{count:,}"}


def _mark_answered(member: Member, reviews: QuerySet[Review]) -> str:
    count = mark_answered(member.organisation, list(reviews.values_list("pk", flat=True)), member)
    return ngettext(
        "%(count)s review is marked as answered.",
        "%(count)s reviews are marked as answered.",
        count,
    ) % {"count": count}


def _assign(member: Member, reviews: QuerySet[Review], pk: int | None) -> str:
    assignee = get_object_or_404(members_of(member.organisation), pk=pk) if pk else None
    if assignee and not all(map(assignee.sees, reviews.values_list("hotel", flat=True))):
        raise UserError("That member cannot see the hotels of all these reviews.")
    count = assign(member.organisation, reviews, assignee)
    return ngettext(
        "The assignee of %(count)s review is set.",
        "The assignee of %(count)s reviews is set.",
        count,
    ) % {"count": count}
