"""The pages on which an operator finds and claims listings, or enters an offer by hand."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from hotelplatform.accounts.access import for_editors, for_members, keeps_to_hotels
from hotelplatform.accounts.models import Member
from hotelplatform.common.cleaning import clean_name
from hotelplatform.common.searching import contains
from hotelplatform.hotels.models import Hotel
from hotelplatform.hotels.services import hotel_to_write_to
from hotelplatform.web.hotel_fields import HotelChoices
from hotelplatform.web.pages import paged, posted, refusal_shown
from listings.markets.queries import market_or_404, not_of_other_hotels
from listings.models import Listing
from listings.offers.claiming import claim_all, release_listing
from listings.offers.entering import save_offer
from listings.offers.forms import ClaimForm, OfferForm
from listings.offers.queries import visible_offers

SUGGESTED_FIELDS = ("room_type", "property_type", "neighbourhood")
SUGGESTED_VALUES = 200
SAMPLED_LISTINGS = 5000  # Suggestions come from no more, which keeps the form quick.


@for_editors
@keeps_to_hotels
def enter_offer(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    return _edit(request, member, Listing(market=market_or_404(member.organisation, pk)))


@for_editors
@keeps_to_hotels
def edit_offer(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    entered = visible_offers(member).filter(is_entered=True)
    return _edit(request, member, get_object_or_404(entered, pk=pk))


def _edit(request: HttpRequest, member: Member, offer: Listing) -> HttpResponse:
    form = OfferForm.of(offer, posted(request))
    if form.is_valid():
        with form.refusal_shown(), transaction.atomic():
            member.organisation.lock()
            hotel = hotel_to_write_to(member, form.cleaned_data["hotel"])
            save_offer(offer, form.edits() | {"hotel": hotel})
            return redirect("offer", offer.pk)
    suggested: dict[str, Any] = {}
    listings = offer.market.snapshot.filter(not_of_other_hotels(member.hotel_ids))
    rows = list(listings.order_by("external_id").values(*SUGGESTED_FIELDS)[:SAMPLED_LISTINGS])
    for name in SUGGESTED_FIELDS:
        counts = Counter(row[name] for row in rows if row[name])
        suggested[name] = [value for value, _ in counts.most_common(SUGGESTED_VALUES)]
    hotels = HotelChoices(Hotel.objects.visible_to(member))
    context = {"offer": offer, "form": form, "suggested": suggested, "hotels": hotels}
    return render(request, "listings/offers/offer_form.html", context)


@for_members
@keeps_to_hotels
def listing_list(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    market = market_or_404(member.organisation, pk)
    listings = market.snapshot.filter(not_of_other_hotels(member.hotel_ids))
    if search := clean_name(request.GET.get("q", ""))[:200]:
        by_id = Q(external_id=search) | Q(host_id=search)
        listings = listings.filter(by_id | contains("name", search))
    context = {
        "market": market,
        "search": search,
        "page": paged(request, listings.select_related("hotel").order_by("pk"), 25),
        "form": ClaimForm(),
        "hotels": HotelChoices(Hotel.objects.visible_to(member)),
    }
    return render(request, "listings/markets/listings.html", context)


@require_POST
@for_editors
def claim(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    market = market_or_404(member.organisation, pk)
    with refusal_shown(request):
        count = len(claim_all(market, **ClaimForm(request.POST).checked()))
        text = ngettext("Claimed %(count)s listing.", "Claimed %(count)s listings.", count)
        messages.success(request, text % {"count": count})
        return redirect("market", pk)
    return redirect("market-listings", pk)


@require_POST
@for_editors
@keeps_to_hotels
def release(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    listing = get_object_or_404(Listing.objects.visible_to(member), pk=pk)
    release_listing(listing)
    return redirect("market", listing.market_id)
