"""A review as a card, and what an operator can do on one."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from hotelplatform.accounts.access import for_editors, for_members
from hotelplatform.accounts.models import Member
from hotelplatform.accounts.queries import members_of
from hotelplatform.hotels.queries import hotel_or_404
from hotelplatform.intake.exports.views import download
from hotelplatform.web.pages import is_partial
from mlcore.sentiment.results import is_positive
from reviews import inbox
from reviews.erasing import erase_review
from reviews.exports import review_export
from reviews.forms import HandlingForm, PickForm
from reviews.highlighting import Piece, marked_parts
from reviews.models import Handling, Review
from reviews.queries import Pick, handling_of, scored_reviews, state_of
from reviews.results import review_fields

PAGE_SIZE = 20


@dataclass(frozen=True)
class Card:
    review: Review
    result: dict[str, Any]
    handling: Handling
    parts: list[tuple[str, list[Piece]]]
    assignee: str

    @property
    def matters(self) -> list[str]:
        return sorted({flag["matter"] for flag in self.result["urgent"]})

    @property
    def state(self) -> Handling.State:
        return state_of(self.review)

    @property
    def is_low_rated(self) -> bool:
        rating, scale = self.review.rating, self.review.scale
        return rating is not None and scale is not None and not is_positive(rating, scale)

    @property
    def is_in_inbox(self) -> bool:
        is_negative = (self.result["sentiment"] or {}).get("label") == "negative"
        is_taken_up = self.assignee or self.state == Handling.State.IN_PROGRESS
        reasons = (is_negative, self.is_low_rated, self.matters, is_taken_up)
        return not self.review.hotel.is_competitor and any(reasons)

    @property
    def is_done(self) -> bool:
        """Old praise starts as done too, but nobody needs to be told so."""
        is_tracked = self.is_in_inbox or self.handling.pk is not None
        return is_tracked and self.state == Handling.State.DONE


def cards_context(member: Member, reviews: Iterable[Review], pick: Pick) -> dict[str, Any]:
    members = list(members_of(member.organisation))
    names: dict[int | None, str] = {one.pk: one.user.username for one in members}

    def card(review: Review) -> Card:
        result, handling = review_fields(review), handling_of(review)
        parts = marked_parts(review, result, pick)
        return Card(review, result, handling, parts, names.get(handling.assignee_id, ""))

    return {
        "cards": list(map(card, reviews)),
        "pick": pick,
        "pick_query": urlencode({name: value for name, value in vars(pick).items() if value}),
        "members": members,
        "states": Handling.State.choices,
    }


@for_members
def review_detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    return _render(request, member, pk, "reviews/review.html")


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
        return _render(request, member, pk, "reviews/cards.html")
    return redirect("review", pk)


@require_POST
@for_editors
def delete_review(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    review = _review(member, pk)
    erase_review(review)
    return redirect("hotel-reviews", review.hotel_id)


@for_members
def export_reviews(request: HttpRequest, member: Member, pk: int | None = None) -> HttpResponseBase:
    hotel = None if pk is None else hotel_or_404(member.organisation, pk)
    return download(request, review_export(member.organisation, hotel), "reviews")


def _joined_notes(stored: str, sent: str) -> str:
    """The note changed after the page was drawn: a colleague wrote, or this form came twice."""
    is_repeat = stored.splitlines()[-len(sent.splitlines()) :] == sent.splitlines()
    return stored if is_repeat else f"{stored}\n{sent}".strip()


def _review(member: Member, pk: int) -> Review:
    return get_object_or_404(scored_reviews(member.organisation), pk=pk)


def _render(request: HttpRequest, member: Member, pk: int, template: str) -> HttpResponse:
    review = _review(member, pk)
    context = cards_context(member, [review], PickForm(request.GET).pick())
    context["hotel"] = "at_hotel" in request.GET and review.hotel
    return render(request, template, context | {"just_changed": request.method == "POST"})
