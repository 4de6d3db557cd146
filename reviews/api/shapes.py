"""A review and its result, going in and coming out."""

from typing import Any

from rest_framework import serializers

from hotelplatform.api.fields import ExactId, Id, Input, Label, Number, OutsideId, Shape, Text
from hotelplatform.intake.cells.dates import YEARS
from hotelplatform.intake.cells.values import is_blank
from hotelplatform.intake.columns.options import MAX_SCALE
from mlcore.sentiment.results import ASPECTS, POLARITIES
from reviews.models import MAX_TEXT, TEXT_FIELDS, Review
from reviews.ratings import DECIMALS
from reviews.results import review_fields

STATUSES = ("scored", "pending", "failed", "no_text")
OPTIONAL: dict[str, Any] = {"required": False, "allow_blank": True, "allow_null": True}
MOST_STARS = 6  # No site gives no stars, so on such a scale 0 means no rating.


class SentimentSerializer(Shape):
    label = serializers.ChoiceField(POLARITIES)  # type: ignore[assignment]
    positive = serializers.FloatField(help_text="The probability that the review is positive.")


class ClauseSerializer(Shape):
    start = serializers.IntegerField(help_text="In Unicode code points, unless stated otherwise.")
    end = serializers.IntegerField()
    quote = serializers.CharField()


class OpinionSerializer(ClauseSerializer):
    aspect = serializers.ChoiceField(ASPECTS)
    polarity = serializers.ChoiceField(POLARITIES)


class TopicSerializer(OpinionSerializer):
    topic = serializers.CharField()
    polarity = serializers.ChoiceField(POLARITIES, allow_null=True)


class UrgentSerializer(ClauseSerializer):
    matter = serializers.CharField()


class ResultSerializer(Shape):
    language = serializers.CharField(allow_null=True)
    status = serializers.ChoiceField(STATUSES)
    sentiment = SentimentSerializer(allow_null=True)
    aspects = OpinionSerializer(many=True)
    topics = TopicSerializer(many=True)
    urgent = UrgentSerializer(many=True)
    model_version = serializers.CharField(allow_null=True)
    scored_at = serializers.DateTimeField(allow_null=True)


class QuoteSerializer(Shape):
    review = serializers.IntegerField()
    date = serializers.DateField(allow_null=True)
    language = serializers.CharField()
    text = serializers.CharField()


class ReviewFields(Shape):
    id = serializers.IntegerField()
    hotel = serializers.IntegerField()
    hotel_external_id = serializers.CharField(allow_null=True)
    external_id = serializers.CharField(allow_null=True)
    source = serializers.CharField(allow_null=True)  # type: ignore[assignment]
    date = serializers.CharField(allow_null=True, help_text="YYYY-MM-DD, or YYYY-MM.")
    stay_date = serializers.CharField(allow_null=True)
    text = serializers.CharField(help_text="Title, text, liked and disliked, a line each.")
    rating = serializers.FloatField(allow_null=True)
    scale = serializers.IntegerField(allow_null=True)
    sub_ratings = serializers.DictField(child=serializers.FloatField(), help_text="On that scale.")
    listing_id = serializers.CharField(allow_null=True)
    trip_type = serializers.CharField(allow_null=True)
    room_type = serializers.CharField(allow_null=True)
    reply = serializers.CharField(allow_null=True, help_text="The hotel's.")
    is_translation = serializers.BooleanField(help_text="A machine translation is not scored.")
    error = serializers.CharField(allow_null=True, help_text="Why its status is `failed`.")
    corrected = serializers.BooleanField(help_text="An operator overruled the model.")


class ReviewSerializer(ReviewFields, ResultSerializer):
    def to_representation(self, instance: Review) -> dict[str, Any]:
        hotel = {
            "hotel": instance.hotel_id,
            "hotel_external_id": instance.hotel.external_id or None,
        }
        return super().to_representation({"id": instance.pk, **hotel, **review_fields(instance)})


class NewReviewSerializer(Input):
    """What is left out stays as it is. Null clears it."""

    hotel = Id(required=False, help_text="Give this or `hotel_external_id`.")
    hotel_external_id = ExactId(required=False)
    external_id = OutsideId(**OPTIONAL, help_text="With the hotel and `source`, its identity.")
    source = Label(**OPTIONAL)  # type: ignore[assignment]
    title = Text(max_length=MAX_TEXT, **OPTIONAL)
    text = Text(max_length=MAX_TEXT, **OPTIONAL)
    liked = Text(max_length=MAX_TEXT, **OPTIONAL)
    disliked = Text(max_length=MAX_TEXT, **OPTIONAL)
    reply = Text(max_length=MAX_TEXT, **OPTIONAL)
    listing_id = OutsideId(source="listing", **OPTIONAL)
    trip_type = Label(**OPTIONAL)
    room_type = Label(**OPTIONAL)
    rating = Number(required=False, allow_null=True, min_value=0, max_value=MAX_SCALE)
    scale = serializers.IntegerField(
        required=False, allow_null=True, min_value=2, max_value=MAX_SCALE
    )
    date = serializers.DateField(required=False, allow_null=True)
    stay_date = serializers.DateField(required=False, allow_null=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("hotel" in attrs) == ("hotel_external_id" in attrs):
            raise serializers.ValidationError({"hotel": "Give this or hotel_external_id."})
        rating, scale = attrs.get("rating"), attrs.pop("scale", None)
        if rating is not None and scale is None:
            raise serializers.ValidationError({"scale": "A rating needs its scale."})
        if rating is not None and rating > scale:
            raise serializers.ValidationError({"rating": f"It must be between 0 and {scale}."})
        if "rating" in attrs:
            is_zero = rating == 0 and scale > MOST_STARS
            rating = round(rating or 0, DECIMALS)
            attrs["rating"], attrs["scale"] = (rating, scale) if rating or is_zero else (None, None)
        for name in attrs.keys() & {"date", "stay_date"}:
            if attrs[name] and attrs[name].year not in YEARS:
                raise serializers.ValidationError({name: "The year is out of range."})
            attrs[f"{name}_is_month"] = False
        if attrs.keys() & set(TEXT_FIELDS):
            attrs["is_translation"] = False
        for name in attrs.keys() & {*TEXT_FIELDS, "reply", "source"}:
            attrs[name] = attrs[name] or ""
        for name in attrs.keys() & {"external_id", "listing", "trip_type", "room_type"}:
            attrs[name] = "" if is_blank(attrs[name] or "") else attrs[name]  # As in files.
        return attrs


class ScopeQuery(Input):
    start = serializers.DateField(required=False, help_text="With either end, no undated review.")
    end = serializers.DateField(required=False, help_text="That day counts.")
    language = Label(required=False)
    source = Label(required=False, help_text="`-` for none.")  # type: ignore[assignment]
    trip_type = Label(required=False)
    room_type = Label(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        for start, end in (("start", "end"), ("before_start", "before_end")):
            if start in attrs and end in attrs and attrs[start] > attrs[end]:
                raise serializers.ValidationError({end: f"It is before `{start}`."})
        return attrs
