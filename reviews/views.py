from django import forms
from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from hotelplatform.accounts.access import for_editors, for_members
from hotelplatform.accounts.models import Member
from hotelplatform.hotels.models import MAX_NAME, Hotel
from hotelplatform.hotels.queries import hotel_or_404
from hotelplatform.intake.forms import UploadForm
from hotelplatform.intake.report import Report
from hotelplatform.intake.views import upload_page
from reviews.queries import LABELS, hotel_sentiment, hotel_summaries, scored_reviews
from reviews.results import review_fields
from reviews.serializers import MonthSerializer
from reviews.services import import_reviews, score_soon


class ReviewUploadForm(UploadForm):
    hotel = forms.CharField(
        required=False, max_length=MAX_NAME, help_text="--hotel: if the file does not name it."
    )
    field_order = ["file", "hotel"]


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


@for_editors
def upload_reviews(request: HttpRequest, member: Member) -> HttpResponse:
    def run_import(form: UploadForm) -> Report:
        file, hotel = form.cleaned_data["file"], form.cleaned_data["hotel"]
        report = import_reviews(member.organisation, [(file.name, file)], form.options(), hotel)
        score_soon(member.organisation)
        return report

    return upload_page(request, member, "Import reviews", ReviewUploadForm, run_import)
