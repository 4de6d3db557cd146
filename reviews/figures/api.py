"""Serves a hotel's figures in the API, from the same functions as its pages."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from hotelplatform.api.errors import BadParameters
from hotelplatform.api.fields import Output
from hotelplatform.api.views import ApiView, operation
from mlcore.errors import UserError
from mlcore.sentiment.results import SPECIFIC_ASPECTS
from reviews.figures import answers
from reviews.figures.summaries import by_aspect
from reviews.results.filters import Period, ReviewFilter, extent_of
from reviews.results.filtersets import ComparisonFilters, PeriodFilters
from reviews.results.serializers import FilterQuery, QuoteSerializer

VERDICTS = ("noise", "mix", "real", "unclear")
OUTCOMES = ("rating", "positive")


def _interval(**options: Any) -> serializers.ListField:
    child = serializers.FloatField()
    return serializers.ListField(
        child=child, allow_null=True, help_text="The 95% interval.", **options
    )


class ShareSerializer(Output):
    hits = serializers.IntegerField()
    count = serializers.IntegerField()
    value = serializers.FloatField(allow_null=True)
    interval = _interval()


class EstimateSerializer(Output):
    value = serializers.FloatField()
    low = serializers.FloatField(help_text="The low end of the 95% interval.")
    high = serializers.FloatField()


class PeriodSerializer(Output):
    start = serializers.DateField(allow_null=True)
    end = serializers.DateField(allow_null=True)


class SummarySerializer(Output):
    reviews = serializers.IntegerField()
    scored = serializers.IntegerField()
    pending = serializers.IntegerField(help_text="Reviews that have text but no score yet.")
    failed = serializers.IntegerField(help_text="Reviews that the model could not read.")
    positive = serializers.IntegerField(source="positive.hits")
    lukewarm = serializers.IntegerField(
        help_text="Positive reviews that are rated under 3.5 of 5, or mostly complain."
    )
    negative = serializers.IntegerField()
    positive_share = serializers.FloatField(source="positive.value", allow_null=True)
    interval = _interval(source="positive.interval")
    mean_rating = serializers.FloatField(allow_null=True, help_text="The mean rating, out of 5.")
    rating = EstimateSerializer(allow_null=True)
    rated = serializers.IntegerField()
    complaining = ShareSerializer(help_text="Scored reviews with more complaints than praise.")
    urgent = serializers.IntegerField()


class MonthSerializer(SummarySerializer):
    month = serializers.SerializerMethodField()

    def get_month(self, summary: Any) -> str:
        return f"{summary.month:%Y-%m}"


class Figures(Output):
    model_version = serializers.CharField(help_text="The version for the commonest language.")
    model_versions = serializers.DictField(
        child=serializers.CharField(), help_text="The version for each language."
    )
    prior = serializers.FloatField(help_text="The share of positive reviews that is expected.")
    scored_at = serializers.DateTimeField(
        allow_null=True, help_text="When the newest score was made."
    )


class TrendSerializer(Figures):
    months = MonthSerializer(many=True, help_text="The months that have a review.")


class HotelSentimentSerializer(TrendSerializer):
    overall = SummarySerializer()


class TopicMentionsSerializer(Output):
    topic = serializers.CharField(source="name")
    praise = ShareSerializer()
    complaints = ShareSerializer()


class AspectMentionsSerializer(Output):
    aspect = serializers.ChoiceField(SPECIFIC_ASPECTS, source="name")
    praise = ShareSerializer()
    complaints = ShareSerializer()
    topics = TopicMentionsSerializer(many=True)


class FixSerializer(Output):
    aspect = serializers.ChoiceField(SPECIFIC_ASPECTS, source="cost.aspect")
    cost = EstimateSerializer(source="cost.cost")
    quotes = QuoteSerializer(many=True)


class AspectsSerializer(Figures):
    pending = serializers.IntegerField()
    aspects = AspectMentionsSerializer(many=True, help_text="Sorted by complaints, most first.")
    fix_first = FixSerializer(many=True, help_text="Complaints sorted by cost, highest first.")
    cost_in = serializers.ChoiceField(
        OUTCOMES, help_text="The unit of a cost: rating points out of 5, or positive share."
    )


class GroupChangeSerializer(Output):
    source = serializers.CharField()  # type: ignore[assignment]
    language = serializers.CharField()
    before = ShareSerializer()
    after = ShareSerializer()
    mix = serializers.FloatField(help_text="These add up to the change's `mix`.")


class AspectChangeSerializer(Output):
    aspect = serializers.ChoiceField(SPECIFIC_ASPECTS)
    before = ShareSerializer(help_text="The share of reviews that complain of it.")
    after = ShareSerializer()
    change = EstimateSerializer()
    moved = serializers.BooleanField()
    part = serializers.FloatField(help_text="With `unnamed`, these add up to `real`.")


class SentimentChangeSerializer(Output):
    verdict = serializers.ChoiceField(VERDICTS)
    is_comparable = serializers.BooleanField(help_text="If not, only `total` means anything.")
    exceeds_noise = serializers.BooleanField(
        help_text="Whether `total` is more than chance would give."
    )
    before = ShareSerializer(help_text="The share of positive reviews.")
    after = ShareSerializer()
    total = EstimateSerializer(help_text="`mix` plus `real`.")
    mix = EstimateSerializer()
    real = EstimateSerializer()
    groups = GroupChangeSerializer(many=True)
    aspects = AspectChangeSerializer(many=True)
    unnamed = serializers.FloatField()


class ComparisonSerializer(Figures):
    before = PeriodSerializer(source="before.period")
    after = PeriodSerializer(source="after.period")
    pending = serializers.IntegerField()
    change = SentimentChangeSerializer(allow_null=True, help_text="Null if a period has no score.")
    quotes = serializers.DictField(
        child=QuoteSerializer(many=True), help_text="Complaints about each aspect that moved."
    )


class ComparisonQuery(FilterQuery):
    filter_sets = (ComparisonFilters,)


class FiguresView(ApiView):
    def review_filter(self, pk: int) -> ReviewFilter:
        return PeriodFilters.of_checked(self.filters).review_filter(self.hotel(pk), Period())


def _reply(serializer: type[Figures], found: Any, **more: Any) -> Response:
    return Response(serializer(vars(found) | vars(found.provenance) | more).data)


class Sentiment(FiguresView):
    @operation("get_sentiment", HotelSentimentSerializer, query=FilterQuery)
    def get(self, request: Request, pk: int) -> Response:
        """Get the share of positive reviews, overall and by month. The default is all time."""
        return _reply(HotelSentimentSerializer, answers.hotel_sentiment(self.review_filter(pk)))


class Trend(FiguresView):
    @operation("get_trend", TrendSerializer, query=FilterQuery)
    def get(self, request: Request, pk: int) -> Response:
        """Get each month's figures, with their 95% intervals."""
        return _reply(TrendSerializer, answers.hotel_sentiment(self.review_filter(pk)))


class Aspects(FiguresView):
    @operation("get_aspects", AspectsSerializer, query=FilterQuery)
    def get(self, request: Request, pk: int) -> Response:
        """Get praise and complaints by aspect and topic, and what each complaint costs."""
        sentiment = answers.hotel_sentiment(review_filter := self.review_filter(pk))
        fixes = answers.fixes_for(review_filter.hotel, sentiment.reviews)
        return _reply(
            AspectsSerializer,
            sentiment,
            pending=sentiment.overall.pending,
            aspects=by_aspect(sentiment.reviews),
            fix_first=fixes.ranked,
            cost_in=fixes.outcome,
        )


class Comparison(FiguresView):
    @operation("compare_periods", ComparisonSerializer, query=ComparisonQuery)
    def get(self, request: Request, pk: int) -> Response:
        """Explain why the share of positive reviews moved between two periods. By default it
        compares the last 3 months with the 9 before them.
        """
        review_filter = self.review_filter(pk)
        earlier = ComparisonFilters.of_checked(self.filters).period(Period(), "before_")
        if review_filter.period == earlier == Period():
            extent = extent_of(review_filter.hotel)
            review_filter, earlier = review_filter.during(extent.recent), extent.earlier
        for name, period in (("start", review_filter.period), ("before_end", earlier)):
            if period == Period():
                raise BadParameters({name: ["Give both periods, or neither."]})
        try:
            return _reply(ComparisonSerializer, answers.compare_periods(review_filter, earlier))
        except UserError as error:
            raise BadParameters({"before_end": [str(error)]}) from error
