"""Serves the page that merges one hotel into another."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from hotelplatform.accounts.access import for_editors, keeps_to_hotels, require_all_hotels
from hotelplatform.accounts.models import Member
from hotelplatform.hotels.models import Hotel
from hotelplatform.hotels.queries import visible_hotel
from hotelplatform.web.hotel_fields import HotelChoices, HotelField
from hotelplatform.web.pages import Form, posted
from reviews.storing.merging import merge_hotels


class MergeForm(Form):
    def __init__(self, hotel: Hotel, data: Any) -> None:
        super().__init__(data)
        others = HotelChoices(Hotel.objects.of(hotel.organisation).exclude(pk=hotel.pk))
        self.fields["into"] = HotelField(others, [("", "")], label=_("The hotel that stays"))


@for_editors
@keeps_to_hotels
def merge_hotel(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    hotel = visible_hotel(member, pk)
    require_all_hotels(member)
    form = MergeForm(hotel, posted(request))
    if form.is_valid():
        kept = visible_hotel(member, form.cleaned_data["into"])
        merge_hotels(hotel, kept)
        return redirect("hotel", kept.pk)
    return render(request, "hotels/merge.html", {"hotel": hotel, "form": form})
