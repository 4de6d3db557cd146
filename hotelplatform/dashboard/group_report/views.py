"""Serves the group report's page."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from hotelplatform.accounts.access import for_members, keeps_to_hotels
from hotelplatform.accounts.models import Member
from hotelplatform.dashboard.group_report.report import LENGTHS, group_report, report_period
from hotelplatform.dashboard.group_report.wording import in_words
from hotelplatform.web.pages import Form, paged
from reviews.results.filters import RECENT_MONTHS, month_start

MONTHS_OFFERED = 36


class PeriodForm(Form):
    month = forms.CharField(required=False)
    months = forms.TypedChoiceField(
        label=_("Period"),
        required=False,
        choices=[(length, length) for length in LENGTHS],
        coerce=int,
    )


@for_members
@keeps_to_hotels
def report_page(request: HttpRequest, member: Member) -> HttpResponse:
    given = PeriodForm(request.GET).checked()
    length = given["months"] or RECENT_MONTHS
    period = report_period(given["month"], length)
    assert period.end
    last = month_start(period.end)
    offered = {month_start(timezone.localdate(), -back) for back in range(MONTHS_OFFERED)}
    report = group_report(member.organisation, member.hotel_ids, period)
    page = paged(request, report.hotels)
    context = {
        **in_words(report, page),
        "page": page,
        "lengths": LENGTHS,
        "length": length,
        "months": sorted(offered | {last}, reverse=True),
        "last_month": last,
    }
    return render(request, "dashboard/group_report.html", context)
