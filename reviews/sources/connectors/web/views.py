"""Serves the pages on which an owner connects sources and looks after them."""

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from hotelplatform.accounts.access import for_owners
from hotelplatform.accounts.models import Member
from hotelplatform.hotels.models import Hotel
from hotelplatform.hotels.queries import visible_hotel
from hotelplatform.hotels.services import get_or_create_hotel
from hotelplatform.web.hotel_fields import HotelChoices
from hotelplatform.web.pages import paged, posted, redirect_back, refusal_shown
from reviews.sources.connectors import managing
from reviews.sources.connectors.connector import Connector
from reviews.sources.connectors.models import Property, Source
from reviews.sources.connectors.queries import sources_of
from reviews.sources.connectors.registry import connector_class, connectors
from reviews.sources.connectors.web.forms import NEW_HOTEL, ConnectForm, MappingForm, SecretForm

PROPERTIES_SHOWN = 20


@for_owners
def source_list(request: HttpRequest, member: Member) -> HttpResponse:
    sources = list(sources_of(member.organisation))
    context = {
        "sources": sources,
        "broken": [source for source in sources if source.error and not source.is_paused],
        "is_busy": any(source.is_due for source in sources),
        # Templates would call a class, so they get its attributes.
        "services": [_described(connector) for connector in connectors().values()],
    }
    return render(request, "reviews/sources/list.html", context)


@sensitive_post_parameters()
@for_owners
def connect_source(request: HttpRequest, member: Member) -> HttpResponse:
    kind = request.POST.get("kind") or request.GET.get("kind") or next(iter(connectors()))
    connector = _connector_with_form(kind)
    form = ConnectForm(connector, posted(request))
    if form.is_valid():
        with form.refusal_shown():
            name = form.cleaned_data["name"]
            source = managing.add_source(member.organisation, kind, form.secret, name=name)
            return redirect("source-detail", source.pk)
    context = {"form": form, "service": _described(connector)}
    return render(request, "reviews/sources/connect.html", context)


@for_owners
def source_detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    source = _source(member, pk)
    page = paged(request, source.properties.order_by("name", "pk"), PROPERTIES_SHOWN)
    hotels = HotelChoices(Hotel.objects.of(member.organisation))
    context = {
        "source": source,
        "page": page,
        "form": MappingForm(list(page), hotels, None),
        "service": None if source.is_folder else _described(connector_class(source.kind)),
        "bad_files": source.files.exclude(error="").order_by("path")[:PROPERTIES_SHOWN],
    }
    response = render(request, "reviews/sources/detail.html", context)
    # The page asks for its state while a sync runs, and is loaded anew once there is more to show.
    if (shown := request.GET.get("properties")) and shown != str(page.paginator.count):
        response["HX-Refresh"] = "true"
    return response


@require_POST
@for_owners
def map_properties(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    source = _source(member, pk)
    properties = [row for row in source.properties.all() if f"property-{row.pk}" in request.POST]
    form = MappingForm(
        properties, HotelChoices(Hotel.objects.of(member.organisation)), request.POST
    )
    with refusal_shown(request), transaction.atomic():
        form.checked()
        hotels = {row.pk: _hotel(member, row, choice) for row, choice in form.chosen.items()}
        managing.map_properties(source, hotels)
        messages.success(request, _("Saved."))
    return redirect_back(request) if "next" in request.POST else redirect("source-detail", pk)


@require_POST
@for_owners
def test_source(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    with refusal_shown(request):
        managing.test_source(_source(member, pk))
        messages.success(request, _("The connection works."))
    return redirect("source-detail", pk)


@require_POST
@for_owners
def sync_source(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    managing.request_sync(_source(member, pk))
    return redirect("source-detail", pk)


@require_POST
@for_owners
def pause_source(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    managing.set_paused(_source(member, pk), "resume" not in request.POST)
    return redirect("source-detail", pk)


@sensitive_post_parameters()
@for_owners
def replace_secret(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    source = _source(member, pk)
    connector = _connector_with_form(source.kind)
    form = SecretForm(connector, posted(request))
    if form.is_valid():
        with form.refusal_shown():
            managing.replace_secret(source, form.secret)
            return redirect("source-detail", pk)
    context = {"form": form, "service": _described(connector), "source": source}
    return render(request, "reviews/sources/connect.html", context)


@require_POST
@for_owners
def remove_source(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    managing.remove_source(_source(member, pk))
    return redirect("source-list")


def _source(member: Member, pk: int) -> Source:
    return get_object_or_404(sources_of(member.organisation), pk=pk)


def _connector_with_form(kind: str) -> type[Connector]:
    if kind not in connectors() or connectors()[kind].connect_route:
        raise Http404
    return connectors()[kind]


def _described(connector: type[Connector]) -> dict[str, object]:
    names = ("kind", "label", "description", "connect_route", "credentials")
    return {name: getattr(connector, name) for name in names}


def _hotel(member: Member, row: Property, choice: int | str | None) -> Hotel | None:
    if choice == NEW_HOTEL:
        return get_or_create_hotel(member.organisation, row.name)[0]
    return visible_hotel(member, int(choice)) if choice else None
