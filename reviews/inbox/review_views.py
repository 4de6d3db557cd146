"""Serves the page of one review, and lets an operator handle, correct or delete it."""

from django.contrib.messages import get_messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from hotelplatform.accounts.access import for_editors, for_members
from hotelplatform.accounts.models import Member
from hotelplatform.accounts.queries import members_of
from hotelplatform.web.pages import is_partial, refusal_shown
from mlcore.errors import UserError
from reviews.inbox import services as inbox
from reviews.inbox.correcting import correct, text_digest, undo
from reviews.inbox.finding_rows import findings_panel
from reviews.inbox.forms import CorrectionForm, HandlingForm
from reviews.inbox.review_rows import review_rows_context
from reviews.models import Review
from reviews.results.filtersets import PageSearchFilters
from reviews.results.queries import handling_of, reviews_with_scores
from reviews.storing.erasing import erase_review

ROW = "reviews/inbox/review_rows.html"


@for_members
def review_detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    template = ROW if is_partial(request) else "reviews/inbox/review.html"
    return _render(request, member, pk, template, with_findings=True)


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
        return _render(request, member, pk, ROW, with_findings="findings" in request.GET)
    return redirect("review", pk)


@require_POST
@for_editors
def correct_review(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    review, form = _review(member, pk), CorrectionForm(request.POST)
    with refusal_shown(request):
        if "undo" in request.POST:
            undo(review, request.POST.get("undo", ""))
        elif (given := form.checked())["was_text"] == text_digest(review):
            correct(review, form.span(), given["remove"], given["add"])
        else:
            raise UserError("The guest’s words have changed. Read them, and correct it again.")
    if is_partial(request):
        return _render(request, member, pk, ROW, with_findings=True)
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


def _render(
    request: HttpRequest, member: Member, pk: int, template: str, *, with_findings: bool
) -> HttpResponse:
    review = _review(member, pk)
    context = review_rows_context(member, [review], PageSearchFilters(request.GET))
    context["hotel"] = "at_hotel" in request.GET and review.hotel
    context["panel"] = findings_panel(review) if with_findings else None
    context["refusals"] = get_messages(request) if template == ROW else ()
    return render(request, template, context | {"just_changed": request.method == "POST"})
