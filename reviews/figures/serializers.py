"""Describes a hotel's figures as the API gives them."""

from typing import Any

from rest_framework import serializers

from hotelplatform.api.fields import Output
from mlcore.sentiment.results import SPECIFIC_ASPECTS
from mlcore.sentiment.taxonomy import DEPARTMENTS, PROBLEMS
from reviews.figures.problem_counts import DIRECTIONS
from reviews.figures.problems import CONCENTRATED_BY
from reviews.results.serializers import QuoteSerializer

VERDICTS = ("noise", "mix", "real", "unclear")
OUTCOMES = ("rating", "positive")
COST_UNIT = "The unit of a cost: rating points out of 5, or positive share."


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
        help_text="Positive reviews that complain of more than they praise."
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
    aspect = serializers.ChoiceField(SPECIFIC_ASPECTS, source="cost.name")
    cost = EstimateSerializer(source="cost.cost")
    quotes = QuoteSerializer(many=True)


class AspectsSerializer(Figures):
    pending = serializers.IntegerField()
    aspects = AspectMentionsSerializer(many=True, help_text="Sorted by complaints, most first.")
    fix_first = FixSerializer(many=True, help_text="Complaints sorted by cost, highest first.")
    cost_in = serializers.ChoiceField(OUTCOMES, help_text=COST_UNIT)


class ProblemChangeSerializer(Output):
    problem = serializers.ChoiceField(list(PROBLEMS), source="name")
    before = ShareSerializer(help_text="The share of reviews that complain of it.")
    after = ShareSerializer()
    direction = serializers.ChoiceField(
        list(DIRECTIONS.values()),
        help_text="It is `unclear` unless chance and the mix of guests cannot explain the change.",
    )


class ConcentrationSerializer(Output):
    split = serializers.ChoiceField(CONCENTRATED_BY)
    value = serializers.CharField()
    within = ShareSerializer(source="contrast.focus", help_text="Among reviews with this value.")
    elsewhere = ShareSerializer(source="contrast.base", help_text="Among those with another.")


class RankedProblemSerializer(Output):
    problem = serializers.ChoiceField(list(PROBLEMS), source="name")
    department = serializers.ChoiceField(DEPARTMENTS)
    guests = ShareSerializer(help_text="The scored reviews that complain of it.")
    cost = EstimateSerializer(allow_null=True, help_text="Null where reviews are too few to tell.")
    mostly = ConcentrationSerializer(
        many=True, help_text="Values that have most of its guests, and clearly over their share."
    )
    trend = ProblemChangeSerializer(allow_null=True, help_text="From `earlier` to `recent`.")
    quotes = QuoteSerializer(many=True, help_text="The most telling comes first.")


class DepartmentSerializer(Output):
    department = serializers.ChoiceField(DEPARTMENTS, source="name")
    guests = ShareSerializer(help_text="The scored reviews that name any of its problems.")
    problems = serializers.SerializerMethodField()

    def get_problems(self, department: Any) -> list[str]:
        return [problem.name for problem in department.problems]


class ProblemsSerializer(Figures):
    pending = serializers.IntegerField()
    outdated = serializers.IntegerField(
        help_text="The reviews that are left out until they are scored again after an upgrade."
    )
    problems = RankedProblemSerializer(
        many=True,
        source="ranked",
        help_text="Those with a clear cost come first, by cost. The rest follow by guests.",
    )
    departments = DepartmentSerializer(many=True)
    cost_in = serializers.ChoiceField(OUTCOMES, source="outcome", help_text=COST_UNIT)
    earlier = PeriodSerializer(allow_null=True, help_text="The 9 months before `recent`.")
    recent = PeriodSerializer(allow_null=True, help_text="The last 3 months, to the newest review.")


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
    problems = ProblemChangeSerializer(many=True, help_text="Those that moved come first.")
    problem_quotes = serializers.DictField(
        child=QuoteSerializer(many=True), help_text="Complaints about each problem that moved."
    )
