"""Serves the page of response rates."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from hotelplatform.accounts.access import for_members, keeps_to_hotels
from hotelplatform.accounts.models import Member
from hotelplatform.hotels.models import Hotel
from hotelplatform.web.pages import Form, paged
from reviews.replies.rates import RECENT_DAYS, pooled_rates, recent_rates
from reviews.replies.tallies import CACHED_DAYS
from reviews.results.filtersets import choices_of

DAYS = (30, RECENT_DAYS, CACHED_DAYS)


class RatesForm(Form):
    hotel = forms.IntegerField(required=False)
    days = forms.TypedChoiceField(required=False, choices=choices_of(DAYS), coerce=int)


@for_members
@keeps_to_hotels
def rates_page(request: HttpRequest, member: Member) -> HttpResponse:
    given = RatesForm(request.GET).checked()
    own = Hotel.objects.visible_to(member).filter(is_competitor=False).order_by("name")
    days, chosen = given["days"] or RECENT_DAYS, own.filter(pk=given["hotel"]).first()
    hotels = own.filter(pk=chosen.pk) if chosen else own
    page = paged(request, hotels.values_list("pk", "name"))
    by_hotel = recent_rates(member.organisation, [pk for pk, _ in page], days).by_hotel
    page.object_list = [(pk, name, by_hotel[pk]) for pk, name in page]
    context = {
        "rates": pooled_rates(member.organisation, hotels, days),
        "page": page,
        "hotel_name": chosen and chosen.name,
        "days": days,
        "periods": DAYS,
    }
    return render(request, "reviews/replies/rates.html", context)
