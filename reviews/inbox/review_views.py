"""Serves the page of one review, and lets an operator handle or delete it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from hotelplatform.accounts.access import for_editors, for_members
from hotelplatform.accounts.models import Member
from hotelplatform.accounts.queries import members_of
from hotelplatform.web.pages import is_partial
from reviews.inbox import services as inbox
from reviews.inbox.forms import HandlingForm
from reviews.inbox.review_rows import review_rows_context
from reviews.models import Review
from reviews.results.filtersets import PageSearchFilters
from reviews.results.queries import handling_of, reviews_with_scores
from reviews.storing.erasing import erase_review


@for_members
def review_detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    return _render(request, member, pk, "reviews/inbox/review.html")


@require_POST
@for_editors
def handle_review(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    review, changes = _review(member, pk), HandlingForm(request.POST).changes()
    if changes.get("assignee"):
        members = members_of(member.organisation)
        changes["assignee"] = get_object_or_404(members, pk=changes["assignee"])
    elif "assignee" in changes:
        changes["assignee"] = None
    note, shown = handling_of(review).note, request.POST.get("was_note")
    if "note" in changes and shown is not None and shown.split() != note.split():
        changes["note"] = _joined_notes(note, changes["note"])
    inbox.handle(review, **changes)
    if is_partial(request):
        return _render(request, member, pk, "reviews/inbox/review_rows.html")
    return redirect("review", pk)


@require_POST
@for_editors
def delete_review(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    review = _review(member, pk)
    erase_review(review)
    return redirect("hotel-reviews", review.hotel_id)


def _joined_notes(stored: str, sent: str) -> str:
    """Keep both notes when the stored one changed after the page was drawn, unless the same form
    came twice.
    """
    is_repeat = stored.splitlines()[-len(sent.splitlines()) :] == sent.splitlines()
    return stored if is_repeat else f"{stored}\n{sent}".strip()


def _review(member: Member, pk: int) -> Review:
    return get_object_or_404(reviews_with_scores(member.organisation), pk=pk)


def _render(request: HttpRequest, member: Member, pk: int, template: str) -> HttpResponse:
    review = _review(member, pk)
    context = review_rows_context(member, [review], PageSearchFilters(request.GET))
    context["hotel"] = "at_hotel" in request.GET and review.hotel
    return render(request, template, context | {"just_changed": request.method == "POST"})
