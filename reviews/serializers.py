from typing import Any

from rest_framework import serializers

from hotelplatform.intake.dates import YEARS
from hotelplatform.intake.options import MAX_SCALE
from hotelplatform.intake.values import clean_id, clean_name, clean_text, is_blank
from mlcore.sentiment.results import ASPECTS, POLARITIES
from reviews.models import MAX_LABEL, MAX_TEXT, TEXT_FIELDS, Review
from reviews.ratings import DECIMALS
from reviews.results import review_fields
from reviews.summaries import Summary

CLEANERS = {
    **dict.fromkeys((*TEXT_FIELDS, "reply"), clean_text),
    **dict.fromkeys(("source", "trip_type", "room_type"), clean_name),
    "external_id": clean_id,
}


class SentimentSerializer(serializers.Serializer[Any]):
    label = serializers.ChoiceField(POLARITIES)  # type: ignore[assignment]
    positive = serializers.FloatField(help_text="The probability that the review is positive.")


class QuoteSerializer(serializers.Serializer[Any]):
    start = serializers.IntegerField(help_text="In Unicode code points of `text`.")
    end = serializers.IntegerField()
    quote = serializers.CharField()


class OpinionSerializer(QuoteSerializer):
    aspect = serializers.ChoiceField(ASPECTS)
    polarity = serializers.ChoiceField(POLARITIES)


class TopicSerializer(OpinionSerializer):
    topic = serializers.CharField()
    polarity = serializers.ChoiceField(POLARITIES, allow_null=True)


class UrgentSerializer(QuoteSerializer):
    matter = serializers.CharField()


class ReviewSerializer(serializers.Serializer[Review]):
    id = serializers.IntegerField()
    hotel = serializers.IntegerField()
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
    language = serializers.CharField(allow_null=True)
    status = serializers.ChoiceField(["scored", "pending", "no_text"])
    sentiment = SentimentSerializer(allow_null=True)
    aspects = OpinionSerializer(many=True)
    topics = TopicSerializer(many=True)
    urgent = UrgentSerializer(many=True)
    corrected = serializers.BooleanField(help_text="An operator overruled the model.")
    model_version = serializers.CharField(allow_null=True)

    def to_representation(self, instance: Review) -> dict[str, Any]:
        fields = {"id": instance.pk, "hotel": instance.hotel_id, **review_fields(instance)}
        return super().to_representation(fields)  # type: ignore[arg-type]


def _text(limit: int) -> serializers.CharField:
    return serializers.CharField(
        max_length=limit, required=False, allow_blank=True, allow_null=True
    )


class NewReviewSerializer(serializers.Serializer[Any]):
    hotel = serializers.IntegerField()
    external_id = _text(MAX_LABEL)
    source = _text(MAX_LABEL)  # type: ignore[assignment]
    title = _text(MAX_TEXT)
    text = _text(MAX_TEXT)
    liked = _text(MAX_TEXT)
    disliked = _text(MAX_TEXT)
    reply = _text(MAX_TEXT)
    trip_type = _text(MAX_LABEL)
    room_type = _text(MAX_LABEL)
    rating = serializers.FloatField(required=False, allow_null=True)
    scale = serializers.IntegerField(
        required=False, allow_null=True, min_value=2, max_value=MAX_SCALE
    )
    date = serializers.DateField(required=False, allow_null=True)
    stay_date = serializers.DateField(required=False, allow_null=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        rating, scale = attrs.get("rating"), attrs.pop("scale", None)
        if rating is not None and scale is None:
            raise serializers.ValidationError({"scale": "A rating needs its scale."})
        if rating is not None and not 0 <= rating <= scale:
            raise serializers.ValidationError({"rating": f"It must be between 0 and {scale}."})
        if "rating" in attrs:  # As in files, 0 is no rating.
            rating = round(rating or 0, DECIMALS)
            attrs["rating"], attrs["scale"] = (rating, scale) if rating else (None, None)
        for name in attrs.keys() & {"date", "stay_date"}:
            if attrs[name] and attrs[name].year not in YEARS:
                raise serializers.ValidationError({name: "The year is out of range."})
            attrs[f"{name}_is_month"] = False
        if attrs.keys() & set(TEXT_FIELDS):
            attrs["is_translation"] = False
        for name in attrs.keys() & CLEANERS.keys():
            attrs[name] = CLEANERS[name](attrs[name] or "")
        for name in attrs.keys() & {"external_id", "trip_type", "room_type"}:
            attrs[name] = "" if is_blank(attrs[name]) else attrs[name]  # As in files.
        return attrs


class ReviewFilterSerializer(serializers.Serializer[Any]):
    hotel = serializers.IntegerField(required=False)
    sentiment = serializers.ChoiceField(POLARITIES, required=False)


class SummarySerializer(serializers.Serializer[Any]):
    reviews = serializers.IntegerField()
    scored = serializers.IntegerField()
    pending = serializers.IntegerField()
    positive = serializers.IntegerField(source="positive.hits")
    negative = serializers.IntegerField()
    positive_share = serializers.FloatField(source="positive.value", allow_null=True)
    interval = serializers.ListField(
        source="positive.interval",
        child=serializers.FloatField(),
        allow_null=True,
        help_text="95% Wilson interval.",
    )
    mean_rating = serializers.FloatField(allow_null=True, help_text="Out of 5.")


class MonthSerializer(SummarySerializer):
    month = serializers.SerializerMethodField()

    def get_month(self, summary: Summary) -> str:
        return f"{summary.month:%Y-%m}"


class HotelSentimentSerializer(serializers.Serializer[Any]):
    model_version = serializers.CharField(
        source="provenance.model_version", help_text="That of the hotel's commonest language."
    )
    model_versions = serializers.DictField(
        source="provenance.model_versions", child=serializers.CharField(), help_text="By language."
    )
    prior = serializers.FloatField(
        source="provenance.prior", help_text="The share of positive reviews that is expected."
    )
    overall = SummarySerializer()
    months = MonthSerializer(many=True)
