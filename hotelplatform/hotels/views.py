"""Serves the page that adds or edits a hotel, and suggests hotels' names."""

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from hotelplatform.accounts.access import (
    for_editors,
    for_members,
    keeps_to_hotels,
    require_all_hotels,
)
from hotelplatform.accounts.models import Member
from hotelplatform.hotels.models import MAX_NAME, Hotel
from hotelplatform.hotels.queries import earlier_names, visible_hotel
from hotelplatform.hotels.services import save_hotel
from hotelplatform.web.hotel_fields import KINDS, HotelChoices
from hotelplatform.web.pages import Form, posted


class HotelForm(Form):
    name = forms.CharField(
        label=_("Name"),
        max_length=MAX_NAME,
        help_text=_("Files find a hotel by this name, and by every name that it has had."),
    )
    is_competitor = forms.BooleanField(
        label=_("This is a competitor"),
        required=False,
        help_text=_("You can compare with it, but it stays out of your inbox and alerts."),
    )


class NamesForm(Form):
    q = forms.CharField(required=False, max_length=MAX_NAME)
    kind = forms.ChoiceField(required=False, choices=[(kind, kind) for kind in KINDS])


@for_members
@keeps_to_hotels
def hotel_names(request: HttpRequest, member: Member) -> HttpResponse:
    given = NamesForm(request.GET).checked()
    hotels = HotelChoices(Hotel.objects.visible_to(member), given["kind"])
    return JsonResponse({"names": hotels.suggested(given["q"])})


@for_editors
@keeps_to_hotels
def edit_hotel(request: HttpRequest, member: Member, pk: int | None = None) -> HttpResponse:
    organisation = member.organisation
    hotel = Hotel(organisation=organisation) if pk is None else visible_hotel(member, pk)
    require_all_hotels(member)
    form = HotelForm(posted(request), initial=dict(vars(hotel)))
    if form.is_valid():
        with form.refusal_shown():
            save_hotel(hotel, form.cleaned_data)
            return redirect("hotel", hotel.pk)
    context = {"hotel": hotel, "form": form, "earlier_names": earlier_names(hotel) if pk else []}
    return render(request, "hotels/edit.html", context)
