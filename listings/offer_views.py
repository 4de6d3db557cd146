"""The page of an own offer."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from hotelplatform.accounts.access import for_editors, for_members
from hotelplatform.accounts.models import Member
from listings.forms import ChoiceForm, WhatIfForm
from listings.models import Listing
from listings.positioning import CAVEAT, position_of
from listings.queries import offer_or_404
from listings.services import choose_comparables
from listings.whatif import what_if
from mlcore.errors import UserError


@for_members
def offer_detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    offer = offer_or_404(member.organisation, pk)
    return _page(request, offer, WhatIfForm.of(offer))


@require_POST
@for_members
def try_edit(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    offer = offer_or_404(member.organisation, pk)
    form, effect = WhatIfForm.of(offer, request.POST), None
    if form.is_valid():
        try:
            effect = what_if(offer, form.edits())
        except UserError as error:
            form.add_error(None, str(error))
    return _page(request, offer, form, effect)


@require_POST
@for_editors
def edit_comparables(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    offer, form = offer_or_404(member.organisation, pk), ChoiceForm(request.POST)
    try:
        if not form.is_valid():
            raise UserError("Give a listing's id.")
        add, remove = (list(filter(None, [form.cleaned_data[side]])) for side in ("add", "remove"))
        choose_comparables(offer, add, remove, form.cleaned_data["reset"])
    except UserError as error:
        messages.error(request, str(error))
        return redirect("offer", pk)
    return redirect(reverse("offer", args=[pk]) + "#comparables")


def _page(
    request: HttpRequest, offer: Listing, form: WhatIfForm, effect: dict[str, Any] | None = None
) -> HttpResponse:
    context = {"offer": offer, "position": position_of(offer), "form": form, "effect": effect}
    return render(request, "listings/offer.html", context | {"caveat": CAVEAT})
