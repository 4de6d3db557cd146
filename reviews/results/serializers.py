"""Describes a review and its result in the API, and the query parameters that filter reviews."""

from typing import Any

from django_filters import ChoiceFilter, DateFilter, Filter
from rest_framework import serializers

from hotelplatform.api.fields import Input, Label, Output
from mlcore.sentiment.results import ASPECTS, POLARITIES
from mlcore.sentiment.taxonomy import PROBLEMS
from reviews.models import Review
from reviews.results.answering import REPLY_STATES
from reviews.results.fields import review_fields
from reviews.results.filtersets import Filters, PeriodFilters
from reviews.results.queries import STATUSES


class SentimentSerializer(Output):
    label = serializers.ChoiceField(POLARITIES)  # type: ignore[assignment]
    positive = serializers.FloatField(help_text="The probability that the review is positive.")


class ClauseSerializer(Output):
    start = serializers.IntegerField(
        help_text="The offset in the text, in Unicode code points by default."
    )
    end = serializers.IntegerField()
    quote = serializers.CharField()


class OpinionSerializer(ClauseSerializer):
    aspect = serializers.ChoiceField(ASPECTS)
    polarity = serializers.ChoiceField(POLARITIES)


class TopicSerializer(OpinionSerializer):
    topic = serializers.CharField()
    polarity = serializers.ChoiceField(POLARITIES, allow_null=True)


class NamedProblemSerializer(ClauseSerializer):
    problem = serializers.ChoiceField(list(PROBLEMS))


class UrgentSerializer(ClauseSerializer):
    matter = serializers.CharField()


class ResultSerializer(Output):
    language = serializers.CharField(allow_null=True)
    status = serializers.ChoiceField(STATUSES)
    sentiment = SentimentSerializer(allow_null=True, help_text="It judges the words alone.")
    aspects = OpinionSerializer(many=True)
    topics = TopicSerializer(many=True)
    problems = NamedProblemSerializer(many=True)
    urgent = UrgentSerializer(many=True)
    model_version = serializers.CharField(allow_null=True)
    scored_at = serializers.DateTimeField(allow_null=True)


class QuoteSerializer(Output):
    review = serializers.IntegerField()
    date = serializers.DateField(allow_null=True)
    language = serializers.CharField()
    text = serializers.CharField()


class ReviewFields(Output):
    id = serializers.IntegerField()
    hotel = serializers.IntegerField()
    hotel_external_id = serializers.CharField(allow_null=True)
    external_id = serializers.CharField(allow_null=True)
    source = serializers.CharField(allow_null=True)  # type: ignore[assignment]
    date = serializers.CharField(allow_null=True, help_text="YYYY-MM-DD, or YYYY-MM.")
    stay_date = serializers.CharField(allow_null=True)
    text = serializers.CharField(
        help_text="The title, text, liked and disliked parts, one on each line."
    )
    rating = serializers.FloatField(allow_null=True)
    scale = serializers.IntegerField(allow_null=True)
    sub_ratings = serializers.DictField(
        child=serializers.FloatField(), help_text="Ratings of single aspects, on the same `scale`."
    )
    listing_id = serializers.CharField(allow_null=True)
    trip_type = serializers.CharField(allow_null=True)
    room_type = serializers.CharField(allow_null=True)
    url = serializers.CharField(allow_null=True, help_text="The review's page on its site.")
    reply = serializers.CharField(allow_null=True, help_text="The hotel's reply.")
    reply_state = serializers.ChoiceField(
        REPLY_STATES, help_text="All but `unanswered` and `rejected` count as answered."
    )
    replied_at = serializers.DateTimeField(allow_null=True, help_text="Null if it is not known.")
    is_translation = serializers.BooleanField(help_text="A machine translation is not scored.")
    error = serializers.CharField(allow_null=True, help_text="Why its status is `failed`.")
    counts_as = serializers.ChoiceField(
        POLARITIES,
        allow_null=True,
        help_text="How a hotel's figures count it, by its rating and its words together.",
    )
    corrected = serializers.BooleanField(help_text="An operator overruled the model.")


class ReviewSerializer(ReviewFields, ResultSerializer):
    def to_representation(self, instance: Review) -> dict[str, Any]:
        hotel = {
            "hotel": instance.hotel_id,
            "hotel_external_id": instance.hotel.external_id or None,
        }
        return super().to_representation({"id": instance.pk, **hotel, **review_fields(instance)})


class FilterQuery(Input):
    """It checks and documents the parameters of its `filter_sets`, beside its own fields."""

    filter_sets: tuple[type[Filters], ...] = (PeriodFilters,)

    def get_fields(self) -> dict[str, Any]:
        fields = {
            name: _api_field(declared)
            for filter_set in self.filter_sets
            for name, declared in filter_set.base_filters.items()
        }
        return fields | super().get_fields()

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        for start, end in (("start", "end"), ("before_start", "before_end")):
            if start in attrs and end in attrs and attrs[start] > attrs[end]:
                raise serializers.ValidationError({end: f"It is before `{start}`."})
        return attrs


def _api_field(declared: Filter) -> Any:
    options = {"required": False, "help_text": declared.extra.get("help_text")}
    if isinstance(declared, DateFilter):
        return serializers.DateField(**options)
    if isinstance(declared, ChoiceFilter):
        return serializers.ChoiceField(declared.extra["choices"], **options)
    return Label(max_length=declared.extra["max_length"], **options)
