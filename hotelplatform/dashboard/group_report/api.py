"""Serves the group report in the API."""

from dataclasses import replace
from typing import Any, get_args

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from hotelplatform.api.fields import MAX_PAGE, Id, Input, Output
from hotelplatform.api.views import ApiView, operation
from hotelplatform.dashboard.group_report.comparisons import Verdict
from hotelplatform.dashboard.group_report.report import (
    LENGTHS,
    GroupReport,
    HotelRow,
    TargetVerdict,
    group_report,
    report_period,
)
from hotelplatform.dashboard.group_report.wording import summary_of
from reviews.actions.serializers import ActionSerializer
from reviews.figures.serializers import EstimateSerializer, PeriodSerializer, ShareSerializer
from reviews.figures.totals.counting import OUTCOMES
from reviews.results.filters import RECENT_MONTHS


class ReportQuery(Input):
    month = serializers.CharField(
        default="", help_text="The period's last month, as YYYY-MM. The default is this month."
    )
    months = serializers.ChoiceField(LENGTHS, default=RECENT_MONTHS, help_text="Its length.")
    page = Id(default=1, help_text=f"Which {MAX_PAGE:,} of the hotels to list.")


class ReportComparisonSerializer(Output):
    outcome = serializers.ChoiceField(
        list(OUTCOMES),
        help_text="The rating out of 5 or, if too few rate, the positive share.",
    )
    value = serializers.FloatField(allow_null=True)
    other = serializers.FloatField(allow_null=True, help_text="What `value` is compared with.")
    verdict = serializers.ChoiceField(
        get_args(Verdict), help_text="It is `unclear` unless the difference is more than chance."
    )


class ReportHotelSerializer(Output):
    id = serializers.IntegerField(source="pk")
    name = serializers.CharField()
    reviews = serializers.IntegerField()
    rating = EstimateSerializer(allow_null=True)
    last_year = ReportComparisonSerializer()
    target_rating = serializers.FloatField(allow_null=True)
    target_verdict = serializers.ChoiceField(
        get_args(TargetVerdict),
        allow_null=True,
        help_text="It is `near` while the target lies within the rating's interval.",
    )
    competitors = ReportComparisonSerializer(allow_null=True)
    top_problem = serializers.CharField(allow_null=True)
    answered = ShareSerializer()

    def to_representation(self, row: HotelRow) -> dict[str, Any]:
        """Write the fields directly. The inherited way is ten times slower, and rows are many."""
        answered = row.answered
        return {
            "id": row.pk,
            "name": row.name,
            "reviews": row.reviews,
            "rating": row.rating and vars(row.rating),
            "last_year": row.last_year._asdict(),
            "target_rating": row.target_rating,
            "target_verdict": row.target_verdict,
            "competitors": row.competitors and row.competitors._asdict(),
            "top_problem": row.top_problem,
            "answered": {**vars(answered), "value": answered.value, "interval": answered.interval},
        }


class ReportProblemSerializer(Output):
    problem = serializers.CharField(source="name")
    guests = ShareSerializer()
    hotel = serializers.IntegerField(source="worst.pk", help_text="Most of them were here.")


class GroupReportSerializer(Output):
    period = PeriodSerializer()
    earlier = PeriodSerializer(help_text="The same months a year before.")
    summary = serializers.SerializerMethodField(help_text="The report in a few sentences.")
    reviews = serializers.IntegerField()
    pending = serializers.IntegerField(help_text="The reviews that are not scored yet.")
    last_year = ReportComparisonSerializer()
    answered = ShareSerializer(help_text="Of the reviews with words.")
    hotels = ReportHotelSerializer(many=True, help_text=f"There are {MAX_PAGE:,} on a page.")
    next = serializers.SerializerMethodField(help_text="The link to the next page of hotels.")
    problems = ReportProblemSerializer(many=True)
    fixes = ActionSerializer(many=True, help_text="Those that worked, of the past year.")

    def get_next(self, report: GroupReport) -> str | None:
        return self.context.get("next")

    def get_summary(self, report: GroupReport) -> str:
        summary = summary_of(report)
        return " ".join([summary.headline, *summary.sentences])


class GroupReportView(ApiView):
    keeps_to_hotels = True

    @operation("get_group_report", GroupReportSerializer, query=ReportQuery)
    def get(self, request: Request) -> Response:
        """Get each hotel against last year, its target and its competitors, with a summary."""
        month, months, page = (self.filters[name] for name in ("month", "months", "page"))
        report = group_report(self.organisation, self.hotel_ids, report_period(month, months))
        end, link = page * MAX_PAGE, None
        if end < len(report.hotels):
            link = replace_query_param(request.build_absolute_uri(), "page", page + 1)
        shown = replace(report, hotels=report.hotels.part(end - MAX_PAGE, end))
        return Response(GroupReportSerializer(shown, context={"next": link}).data)
