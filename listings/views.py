from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from hotelplatform.accounts.access import for_editors, for_members
from hotelplatform.accounts.models import Member
from hotelplatform.hotels.models import Hotel
from hotelplatform.intake.values import clean_name
from hotelplatform.intake.views import download
from listings import services
from listings.exports import listing_export
from listings.forms import ClaimForm
from listings.models import Listing, Market
from listings.queries import market_or_404, market_versions
from mlcore.errors import UserError


@for_members
def market_list(request: HttpRequest, member: Member) -> HttpResponse:
    markets = Market.objects.of(member.organisation).annotate(size=Count("listings"))
    versions = market_versions(member.organisation)
    rows = [(market, versions.get(market.pk)) for market in markets.order_by("name")]
    return render(request, "listings/market_list.html", {"rows": rows})


@for_members
def market_detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    market = market_or_404(member.organisation, pk)
    listings = market.listings.select_related("hotel").order_by("pk")
    if search := clean_name(request.GET.get("q", "")):
        listings = listings.filter(
            Q(external_id=search) | Q(host_id=search) | Q(name__icontains=search)
        )
    context = {
        "market": market,
        "version": market_versions(member.organisation).get(market.pk),
        "search": search,
        "page": Paginator(listings, 25).get_page(request.GET.get("page")),
        "hotels": Hotel.objects.of(member.organisation).order_by("name"),
    }
    return render(request, "listings/market.html", context)


@for_members
def export_listings(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    export = listing_export(market_or_404(member.organisation, pk))
    return download(request, export, "listings", "market-list")


@require_POST
@for_editors
def train(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    services.train_soon(market_or_404(member.organisation, pk))
    return redirect("run-list")


@require_POST
@for_editors
def claim(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    market = market_or_404(member.organisation, pk)
    form = ClaimForm(request.POST)
    try:
        if not form.is_valid():
            raise UserError("Give the listing's id and the hotel's name.")
        hotel = services.claim_for_hotel_named(
            form.cleaned_data["hotel"], market, form.cleaned_data["listing"]
        )
    except UserError as error:
        messages.error(request, str(error))
        return redirect("market", market.pk)
    return redirect("hotel", hotel.pk)


@require_POST
@for_editors
def release(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    listing = get_object_or_404(Listing.objects.of(member.organisation), pk=pk)
    services.release_listing(listing)
    return redirect("market", listing.market_id)
