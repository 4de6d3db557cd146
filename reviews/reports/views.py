"""Serves the monthly report and the export of reviews."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import content_disposition_header

from hotelplatform.accounts.access import for_members, keeps_to_hotels
from hotelplatform.accounts.models import Member
from hotelplatform.hotels.queries import visible_hotel
from hotelplatform.intake.exports.views import download
from hotelplatform.intake.exports.writers import CONTENT_TYPES
from reviews.figures.hotel_summaries import stored_reviews
from reviews.figures.verdicts import verdict_words
from reviews.reports.exports import review_export
from reviews.reports.monthly import report_on
from reviews.reports.workbook import report_workbook
from reviews.results.filters import month_start
from reviews.results.filtersets import PagePeriodFilters


@for_members
@keeps_to_hotels
def monthly_report(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    """Show or download a month's report. The default is the last whole month with reviews."""
    hotel, current = visible_hotel(member, pk), month_start(timezone.localdate())
    reviews = stored_reviews(hotel)
    months = reviews.months()[::-1]
    latest = next((month for month in months if month < current), current)
    report = report_on(hotel, PagePeriodFilters(request.GET).values["month"] or latest, reviews)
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
@keeps_to_hotels
def export_reviews(request: HttpRequest, member: Member, pk: int | None = None) -> HttpResponseBase:
    hotel_ids = member.hotel_ids if pk is None else [visible_hotel(member, pk).pk]
    return download(request, review_export(member.organisation, hotel_ids), "reviews")
