"""Serves today's work in the API."""

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from hotelplatform.api.fields import DEFAULT_PAGE, Output
from hotelplatform.api.views import ApiView, operation
from hotelplatform.dashboard.today import Unanswered, work_for


class WaitingSerializer(Output):
    count = serializers.IntegerField()
    ids = serializers.ListField(
        child=serializers.IntegerField(), help_text=f"The first {DEFAULT_PAGE} of them."
    )


class HotelCountSerializer(Output):
    hotel = serializers.IntegerField()
    count = serializers.IntegerField()

    def to_representation(self, row: Unanswered) -> dict[str, int]:
        """Write the fields directly, which is quicker for thousands of hotels."""
        return {"hotel": row.hotel, "count": row.reviews}


class UnansweredSerializer(Output):
    count = serializers.IntegerField()
    hotels = HotelCountSerializer(many=True, help_text="The hotel with the most comes first.")


class GrowingProblemSerializer(Output):
    alert = serializers.IntegerField(source="pk")
    hotel = serializers.IntegerField(source="hotel_id")
    problem = serializers.CharField(source="details.problem")


class TodaySerializer(Output):
    urgent_reviews = WaitingSerializer(help_text="Open ones of the last 92 days, newest first.")
    unanswered_reviews = UnansweredSerializer(help_text="Those of the inbox's Unanswered tab.")
    growing_problems = GrowingProblemSerializer(many=True, help_text="They have no action yet.")
    late_actions = WaitingSerializer(help_text="The longest overdue comes first.")
    broken_sources = WaitingSerializer(help_text="A key that is limited to some hotels gets none.")


class TodayView(ApiView):
    keeps_to_hotels = True

    @operation("get_today", TodaySerializer)
    def get(self, request: Request) -> Response:
        """Get the work that is waiting, as the first page lists it."""
        work = work_for(self.key, with_expiring=False)
        urgent = work.urgent.ids
        late = work.late.values_list("pk", flat=True)
        broken = [source.pk for source in work.broken]
        fields = {
            "urgent_reviews": {"count": work.urgent_count, "ids": urgent[:DEFAULT_PAGE]},
            "unanswered_reviews": {
                "count": work.unanswered_count,
                "hotels": work.unanswered,
            },
            "growing_problems": work.growing,
            "late_actions": {"count": work.late_count, "ids": late[:DEFAULT_PAGE]},
            "broken_sources": {"count": len(broken), "ids": broken[:DEFAULT_PAGE]},
        }
        return Response(TodaySerializer(fields).data)
