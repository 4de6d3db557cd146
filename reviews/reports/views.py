from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext_lazy as _

from hotelplatform.accounts.access import for_members
from hotelplatform.accounts.models import Member
from hotelplatform.hotels.queries import hotel_or_404
from hotelplatform.intake.exports.views import download
from hotelplatform.intake.exports.writers import CONTENT_TYPES
from hotelplatform.web.pages import Form
from reviews.figures.verdicts import verdict_words
from reviews.models import Review
from reviews.reports.exports import review_export
from reviews.reports.monthly import report_on
from reviews.reports.workbook import report_workbook
from reviews.results.filters import month_start
from reviews.results.filtersets import DATE_LIMITS


class MonthForm(Form):
    month = forms.DateField(
        label=_("Month"), required=False, input_formats=["%Y-%m"], validators=DATE_LIMITS
    )


@for_members
def monthly_report(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    """By default of the last month with reviews that is over."""
    hotel, current = hotel_or_404(member.organisation, pk), month_start(timezone.localdate())
    months = list(Review.objects.filter(hotel=hotel).dates("date", "month", "DESC"))
    latest = next((one for one in months if one < current), current)
    report = report_on(hotel, MonthForm(request.GET).checked()["month"] or latest)
    if request.GET.get("format") == "xlsx":
        name = content_disposition_header(True, f"report-{pk}-{report.month:%Y-%m}.xlsx")
        headers = {"Content-Disposition": name}
        return HttpResponse(report_workbook(report), CONTENT_TYPES["xlsx"], headers=headers)
    context = {
        "hotel": hotel,
        "report": report,
        "review_filter": report.review_filter,
        "summary": report.summary,
        "months": sorted({*months, report.month}, reverse=True),
        "verdict": verdict_words(report.comparison.change),
    }
    return render(request, "reviews/reports/monthly.html", context)


@for_members
def export_reviews(request: HttpRequest, member: Member, pk: int | None = None) -> HttpResponseBase:
    hotel = None if pk is None else hotel_or_404(member.organisation, pk)
    return download(request, review_export(member.organisation, hotel), "reviews")
