"""The shapes of positioning and what-if, the same in the API and in commands."""

import math
from typing import Any

from rest_framework import serializers
from rest_framework.fields import empty

from hotelplatform.intake.values import clean_name
from listings.intake import MAX_LABEL, MAX_TEXT
from listings.models import Market
from listings.positioning import CAVEAT
from listings.services import MAX_CHOICES

MAX_AMENITIES = 500
MAX_NUMBER = 1e12


class Shape(serializers.Serializer[Any]):
    pass


def _texts(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


class MarketSerializer(serializers.ModelSerializer[Market]):
    class Meta:
        model = Market
        fields = ["id", "name", "snapshot_date"]


class StandingSerializer(Shape):
    probability = serializers.FloatField()
    percentile = serializers.IntegerField(help_text="Among all listings of the market.")
    market_median = serializers.FloatField()
    market_listings = serializers.IntegerField()
    beats_chance = serializers.BooleanField(help_text="If not, the percentile means little.")


class ComparableSerializer(Shape):
    listing = serializers.CharField(source="listing.external_id")
    name = serializers.CharField(source="listing.name")
    price = serializers.FloatField(source="listing.price", allow_null=True)
    accommodates = serializers.FloatField(source="listing.accommodates", allow_null=True)
    bedrooms = serializers.FloatField(source="listing.bedrooms", allow_null=True)
    rating = serializers.FloatField(source="listing.rating", allow_null=True)
    kilometres = serializers.FloatField(allow_null=True)
    added = serializers.BooleanField(help_text="By an operator.")


class PriceComparisonSerializer(Shape):
    median = serializers.FloatField()
    lower_quartile = serializers.FloatField()
    upper_quartile = serializers.FloatField()
    listings = serializers.IntegerField(help_text="The comparables that have a price.")
    difference = serializers.FloatField(allow_null=True, help_text="0.1: 10% above the median.")


class GapSerializer(Shape):
    amenity = serializers.CharField(source="amenity.en")
    amenity_zh = serializers.CharField(source="amenity.zh")
    iri = serializers.CharField(source="amenity.iri")
    holders = serializers.IntegerField()
    of = serializers.IntegerField(help_text="The comparables that list amenities.")


class ChangeSerializer(Shape):
    before = serializers.FloatField()
    after = serializers.FloatField()
    change = serializers.FloatField()
    low = serializers.FloatField(help_text="With `high`, the change's 95% spread.")
    high = serializers.FloatField()


class DriverSerializer(Shape):
    factor = serializers.CharField()
    effect = serializers.FloatField(help_text="On the probability, against a typical offer.")
    low = serializers.FloatField()
    high = serializers.FloatField()


class DriversSerializer(Shape):
    visit = DriverSerializer(many=True, default=list)
    rating = DriverSerializer(many=True, default=list)


class SuggestionSerializer(Shape):
    kind = serializers.CharField(help_text="The field that it edits.")
    text = serializers.CharField()
    visit = ChangeSerializer(allow_null=True)
    rating = ChangeSerializer(allow_null=True)


class AdviceSerializer(Shape):
    drivers = DriversSerializer()
    suggestions = SuggestionSerializer(many=True)


class PositionSerializer(Shape):
    id = serializers.IntegerField(source="listing.pk")
    listing = serializers.CharField(source="listing.external_id")
    name = serializers.CharField(source="listing.name")
    price = serializers.FloatField(source="listing.price", allow_null=True)
    market = MarketSerializer(source="listing.market")
    status = serializers.CharField(help_text="scored, outside, pending, or no_model.")
    outside = _texts(help_text="Why it is too far outside the market to be scored.")
    model_version = serializers.CharField(source="version.name", allow_null=True)
    visit = StandingSerializer(allow_null=True)
    rating = StandingSerializer(allow_null=True)
    comparables = ComparableSerializer(source="comparison.comparables", many=True)
    comparable_prices = PriceComparisonSerializer(source="comparison.price", allow_null=True)
    missing_amenities = GapSerializer(source="comparison.gaps", many=True)
    advice = AdviceSerializer(allow_null=True, help_text="Null until a worker has worked it out.")


class PositioningSerializer(Shape):
    offers = PositionSerializer(many=True)
    caveat = serializers.CharField(default=CAVEAT)


class QuoteSerializer(Shape):
    review = serializers.IntegerField()
    date = serializers.DateField(allow_null=True)
    language = serializers.CharField()
    text = serializers.CharField()


class FindingSerializer(Shape):
    topic = serializers.CharField()
    amenities = _texts(help_text="The offer's own labels for it.")
    complaints = serializers.IntegerField()
    praise = serializers.IntegerField()
    quotes = QuoteSerializer(many=True)


class ExperienceSerializer(Shape):
    reviews = serializers.IntegerField()
    complained_of = FindingSerializer(many=True, help_text="Listed as an amenity.")
    unmentioned = FindingSerializer(many=True, help_text="Praised, and not in its description.")


class OfferSerializer(PositionSerializer):
    hotel = serializers.IntegerField(source="listing.hotel_id")
    experience = ExperienceSerializer()
    caveat = serializers.CharField(default=CAVEAT)


class EffectSerializer(Shape):
    visit = ChangeSerializer(allow_null=True)
    rating = ChangeSerializer(allow_null=True)
    outside = _texts(help_text="Why the offer or its edit is too far outside the market.")
    notes = _texts()
    model_version = serializers.CharField()
    caveat = serializers.CharField()


class StrictInput(Shape):
    """A misspelt field must not pass for an edit that changes nothing."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := data.keys() - self.fields.keys()):
            raise serializers.ValidationError({name: ["No such field."] for name in unknown})
        return super().to_internal_value(data)


class _Label(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        return clean_name(super().to_internal_value(data))


class _Flag(serializers.BooleanField):
    default_empty_html = empty  # An empty body is no unticked box.


class _Number(serializers.FloatField):
    def __init__(self, min_value: float) -> None:
        super().__init__(required=False, min_value=min_value, max_value=MAX_NUMBER)

    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, bool) or math.isnan(number := super().to_internal_value(data)):
            self.fail("invalid")
        return number


def _labels(longest: int, most: int) -> serializers.ListField:
    return serializers.ListField(child=_Label(max_length=longest), max_length=most, required=False)


class EditSerializer(StrictInput):
    """What is left out stays as it is."""

    name = serializers.CharField(required=False, allow_blank=True, max_length=MAX_TEXT)
    description = serializers.CharField(required=False, allow_blank=True, max_length=MAX_TEXT)
    amenities = _labels(1000, MAX_AMENITIES)
    add_amenities = _labels(1000, MAX_AMENITIES)
    remove_amenities = _labels(1000, MAX_AMENITIES)
    price = _Number(0.01)
    minimum_nights = _Number(1)
    maximum_nights = _Number(1)
    instant_bookable = _Flag(required=False)


class ChoiceSerializer(StrictInput):
    """Listings go by their ids in the market's file."""

    add = _labels(MAX_LABEL, MAX_CHOICES)
    remove = _labels(MAX_LABEL, MAX_CHOICES)
    reset = serializers.BooleanField(required=False, help_text="First forget earlier choices.")


class ClaimSerializer(Shape):
    market = serializers.IntegerField()
    listing = serializers.CharField(max_length=MAX_LABEL, help_text="Its id in the market's file.")
