"""Serves the page on which an editor sets a hotel's target rating and its competitors."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from hotelplatform.accounts.access import for_editors, keeps_to_hotels
from hotelplatform.accounts.models import Member
from hotelplatform.hotels.models import MAX_TARGET, MIN_TARGET, Hotel
from hotelplatform.hotels.queries import visible_hotel
from hotelplatform.hotels.services import choose_competitors, save_hotel
from hotelplatform.web.hotel_fields import COMPETITORS, HotelChoices, HotelsField
from hotelplatform.web.pages import Form, posted


class TargetForm(Form):
    target_rating = forms.FloatField(
        label=_("Target rating, out of 5"),
        required=False,
        min_value=MIN_TARGET,
        max_value=MAX_TARGET,
        help_text=_("Halve a rating out of 10. Leave it empty for no target."),
    )

    def __init__(self, member: Member, hotel: Hotel, data: Any) -> None:
        chosen = list(hotel.rivalries.values_list("competitor", flat=True))
        super().__init__(
            data, initial={"target_rating": hotel.target_rating, "competitors": chosen}
        )
        offered = HotelChoices(Hotel.objects.visible_to(member), COMPETITORS)
        if offered.first:
            self.fields["competitors"] = HotelsField(
                offered,
                label=_("Its competitors"),
                required=False,
                help_text=_("Choose none for all."),
            )


@for_editors
@keeps_to_hotels
def edit_target(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    hotel = visible_hotel(member, pk)
    form = TargetForm(member, hotel, posted(request))
    if form.is_valid():
        save_hotel(hotel, {"target_rating": form.cleaned_data["target_rating"]})
        choose_competitors(member, hotel, form.cleaned_data.get("competitors", []))
        return redirect("group-report")
    return render(request, "dashboard/target.html", {"hotel": hotel, "form": form})
