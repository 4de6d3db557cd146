"""The pages of markets."""

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from hotelplatform.accounts.access import for_editors, for_members
from hotelplatform.accounts.models import Member
from hotelplatform.common.cleaning import clean_name
from hotelplatform.common.searching import contains
from hotelplatform.hotels.models import Hotel
from hotelplatform.intake.exports.views import download
from hotelplatform.web.pages import paged, refusal_shown
from listings import services
from listings.boundaries import read_boundaries
from listings.exports import listing_export
from listings.forms import ClaimForm
from listings.landscape import landscape_of
from listings.models import Boundaries, Listing, Market
from listings.positioning import positions_of
from listings.queries import market_or_404, market_versions, own_offers, usable_versions
from mlcore.errors import UserError


@for_members
def market_list(request: HttpRequest, member: Member) -> HttpResponse:
    markets = Market.objects.of(member.organisation).annotate(
        size=Count("listings", filter=Q(listings__is_entered=False)), own=Count("listings__hotel")
    )
    versions = market_versions(member.organisation)
    rows = [(market, versions.get(market.pk)) for market in markets.order_by("name")]
    return render(request, "listings/market_list.html", {"rows": rows})


@for_members
def market_detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    market = market_or_404(member.organisation, pk)
    version = market_versions(member.organisation).get(market.pk)
    page = paged(request, own_offers(member.organisation).filter(market=market), 25)
    boundaries = Boundaries.objects.filter(market=market).values_list("geojson", flat=True)
    context = {
        "market": market,
        "version": version,
        "landscape": landscape_of(market, version),
        "boundaries": boundaries.first(),
        "page": page,
        "positions": positions_of(member.organisation, page),
    }
    return render(request, "listings/market.html", context)


@for_members
def listing_list(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    market = market_or_404(member.organisation, pk)
    listings = market.snapshot.select_related("hotel").order_by("pk")
    if search := clean_name(request.GET.get("q", ""))[:200]:
        listings = listings.filter(
            Q(external_id=search) | Q(host_id=search) | contains("name", search)
        )
    context = {
        "market": market,
        "search": search,
        "page": paged(request, listings, 25),
        "form": ClaimForm(),
        "hotels": hotel_names(member),
    }
    return render(request, "listings/listings.html", context)


@for_members
def market_model(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    market = market_or_404(member.organisation, pk)
    context = {"market": market, "versions": usable_versions(market)}
    return render(request, "listings/model.html", context)


@for_members
def export_listings(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    return download(request, listing_export(market_or_404(member.organisation, pk)), "listings")


@require_POST
@for_editors
def train(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    services.train_soon(market_or_404(member.organisation, pk))
    return redirect("run-list")


@require_POST
@for_editors
def activate(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    versions = usable_versions(market_or_404(member.organisation, pk))
    name = clean_name(request.POST.get("version", ""))
    services.activate_version(member.organisation, get_object_or_404(versions, name=name))
    return redirect("market-model", pk)


@require_POST
@for_editors
def set_boundaries(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    market, file = market_or_404(member.organisation, pk), request.FILES.get("file")
    with refusal_shown(request):
        if "remove" in request.POST:
            Boundaries.objects.filter(market=market).delete()
        elif isinstance(file, UploadedFile):
            services.store_boundaries(market, read_boundaries(file))
        else:
            raise UserError("Choose a file.")
    return redirect("market", pk)


@require_POST
@for_editors
def claim(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    market = market_or_404(member.organisation, pk)
    with refusal_shown(request):
        count = len(services.claim_all(market, **ClaimForm(request.POST).checked()))
        text = ngettext("Claimed %(count)s listing.", "Claimed %(count)s listings.", count)
        messages.success(request, text % {"count": count})
        return redirect("market", pk)
    return redirect("market-listings", pk)


@require_POST
@for_editors
def release(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    listing = get_object_or_404(Listing.objects.of(member.organisation), pk=pk)
    services.release_listing(listing)
    return redirect("market", listing.market_id)


def hotel_names(member: Member) -> "QuerySet[Hotel, str]":
    return Hotel.objects.of(member.organisation).order_by("name").values_list("name", flat=True)
