from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from hotelplatform.accounts.access import for_members
from hotelplatform.accounts.models import Member
from hotelplatform.hotels.models import Hotel
from hotelplatform.hotels.queries import hotel_or_404
from hotelplatform.intake.views import download
from reviews.exports import review_export
from reviews.queries import LABELS, hotel_sentiment, hotel_summaries, scored_reviews
from reviews.results import review_fields
from reviews.serializers import MonthSerializer


@for_members
def hotel_list(request: HttpRequest, member: Member) -> HttpResponse:
    hotels = Hotel.objects.of(member.organisation).order_by("name")
    page = Paginator(hotels, 50).get_page(request.GET.get("page"))
    summaries = hotel_summaries(member.organisation, page)
    rows = [(hotel, summaries[hotel.pk]) for hotel in page]
    return render(request, "reviews/hotel_list.html", {"page": page, "rows": rows})


@for_members
def hotel_detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    hotel = hotel_or_404(member.organisation, pk)
    label = request.GET.get("sentiment") if request.GET.get("sentiment") in LABELS else None
    reviews = scored_reviews(member.organisation, hotel, label)
    newest_first = reviews.order_by(F("date").desc(nulls_last=True), "-pk")
    page = Paginator(newest_first, 20).get_page(request.GET.get("page"))
    sentiment = hotel_sentiment(hotel)
    context = {
        "hotel": hotel,
        "sentiment": sentiment,
        "chart": MonthSerializer(sentiment.months, many=True).data,
        "versions": list(
            dict.fromkeys([sentiment.model_version, *sentiment.model_versions.values()])
        ),
        "label": label,
        "page": page,
        "reviews": [(review, review_fields(review)) for review in page],
    }
    return render(request, "reviews/hotel.html", context)


@for_members
def export_reviews(request: HttpRequest, member: Member, pk: int | None = None) -> HttpResponseBase:
    hotel = None if pk is None else hotel_or_404(member.organisation, pk)
    return download(request, review_export(member.organisation, hotel), "reviews", "hotel-list")
