"""The pages of an own offer."""

from typing import Any

from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from hotelplatform.accounts.access import for_editors, for_members
from hotelplatform.accounts.models import Member
from hotelplatform.hotels.services import get_or_create_hotel
from hotelplatform.web.pages import is_partial, posted, refusal_shown
from listings.forms import ChoiceForm, OfferForm, WhatIfForm
from listings.models import Listing
from listings.positioning import CAVEAT, position_of
from listings.queries import market_or_404, offer_or_404, own_offers
from listings.services import choose_comparables, save_offer
from listings.views import hotel_names
from listings.whatif import what_if

SUGGESTED_VALUES = 200


@for_members
def offer_detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    offer = offer_or_404(member.organisation, pk)
    return _page(request, offer, {"form": WhatIfForm.of(offer)})


@require_POST
@for_members
def try_edit(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    offer = offer_or_404(member.organisation, pk)
    form = WhatIfForm.of(offer, request.POST)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        with form.refusal_shown():
            context["effect"] = what_if(offer, form.edits())
    if is_partial(request):
        return render(request, "listings/effect.html", context)
    return _page(request, offer, context)


@require_POST
@for_editors
def edit_comparables(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    offer = offer_or_404(member.organisation, pk)
    with refusal_shown(request):
        given = ChoiceForm(request.POST).checked()
        add, remove = (list(filter(None, [given[side]])) for side in ("add", "remove"))
        choose_comparables(offer, add, remove, given["reset"])
        return redirect(reverse("offer", args=[pk]) + "#comparables")
    return redirect("offer", pk)


@for_editors
def enter_offer(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    return _edit(request, member, Listing(market=market_or_404(member.organisation, pk)))


@for_editors
def edit_offer(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    entered = own_offers(member.organisation).filter(is_entered=True)
    return _edit(request, member, get_object_or_404(entered, pk=pk))


def _edit(request: HttpRequest, member: Member, offer: Listing) -> HttpResponse:
    form = OfferForm.of(offer, posted(request))
    if form.is_valid():
        with form.refusal_shown(), transaction.atomic():
            member.organisation.lock()
            hotel, _ = get_or_create_hotel(member.organisation, form.cleaned_data["hotel"])
            save_offer(offer, form.edits() | {"hotel": hotel})
            return redirect("offer", offer.pk)
    suggested: dict[str, Any] = {"hotel": hotel_names(member)}
    for name in ("room_type", "property_type", "neighbourhood"):
        counts = offer.market.snapshot.exclude(**{name: ""}).values(name).annotate(n=Count("pk"))
        suggested[name] = [one[name] for one in counts.order_by("-n")[:SUGGESTED_VALUES]]
    context = {"offer": offer, "form": form, "suggested": suggested}
    return render(request, "listings/offer_form.html", context)


def _page(request: HttpRequest, offer: Listing, context: dict[str, Any]) -> HttpResponse:
    shared = {"offer": offer, "position": position_of(offer), "caveat": CAVEAT}
    return render(request, "listings/offer.html", shared | context)
