"""Serves a hotel's figures in the API, from the same functions as its pages."""

from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from hotelplatform.api.errors import BadParameters
from hotelplatform.api.views import ApiView, operation
from mlcore.errors import UserError
from reviews.figures import answers
from reviews.figures.hotel_summaries import stored_reviews
from reviews.figures.problems import problems_of
from reviews.figures.scored_reviews import ScoredReviews
from reviews.figures.serializers import (
    AspectsSerializer,
    ComparisonSerializer,
    Figures,
    HotelSentimentSerializer,
    ProblemsSerializer,
    TrendSerializer,
)
from reviews.figures.summaries import by_aspect
from reviews.results.filters import Period, ReviewFilter
from reviews.results.filtersets import ComparisonFilters, PeriodFilters
from reviews.results.serializers import FilterQuery


class ComparisonQuery(FilterQuery):
    filter_sets = (ComparisonFilters,)


class FiguresView(ApiView):
    keeps_to_hotels = True

    def asked_about(self, pk: int) -> tuple[ReviewFilter, ScoredReviews]:
        """Return the request's filter, and all of its hotel's reviews."""
        hotel = self.hotel(pk)
        review_filter = PeriodFilters.of_checked(self.filters).review_filter(hotel, Period())
        return review_filter, stored_reviews(hotel)


def _reply(serializer: type[Figures], found: Any, **more: Any) -> Response:
    return Response(serializer(vars(found) | vars(found.provenance) | more).data)


class Sentiment(FiguresView):
    @operation("get_sentiment", HotelSentimentSerializer, query=FilterQuery)
    def get(self, request: Request, pk: int) -> Response:
        """Get the share of positive reviews, overall and by month. The default is all time."""
        return _reply(HotelSentimentSerializer, answers.hotel_sentiment(*self.asked_about(pk)))


class Trend(FiguresView):
    @operation("get_trend", TrendSerializer, query=FilterQuery)
    def get(self, request: Request, pk: int) -> Response:
        """Get each month's figures, with their 95% intervals."""
        return _reply(TrendSerializer, answers.hotel_sentiment(*self.asked_about(pk)))


class Aspects(FiguresView):
    @operation("get_aspects", AspectsSerializer, query=FilterQuery)
    def get(self, request: Request, pk: int) -> Response:
        """Get praise and complaints by aspect and topic, and what each complaint costs."""
        review_filter, reviews = self.asked_about(pk)
        sentiment = answers.hotel_sentiment(review_filter, reviews)
        fixes = answers.fixes_for(review_filter.hotel, sentiment.reviews)
        return _reply(
            AspectsSerializer,
            sentiment,
            pending=sentiment.overall.pending,
            aspects=by_aspect(sentiment.reviews),
            fix_first=fixes.ranked,
            cost_in=fixes.outcome,
        )


class Problems(FiguresView):
    @operation("get_problems", ProblemsSerializer, query=FilterQuery)
    def get(self, request: Request, pk: int) -> Response:
        """Get the problems that guests name, in the order in which to fix them. To read a
        problem's reviews, list the reviews with the same filters and its `problem`.
        """
        review_filter, reviews = self.asked_about(pk)
        sentiment = answers.hotel_sentiment(review_filter, reviews)
        problems = problems_of(review_filter, reviews)
        return _reply(
            ProblemsSerializer, sentiment, pending=sentiment.overall.pending, **vars(problems)
        )


class Comparison(FiguresView):
    @operation("compare_periods", ComparisonSerializer, query=ComparisonQuery)
    def get(self, request: Request, pk: int) -> Response:
        """Explain why the share of positive reviews moved between two periods. By default it
        compares the last 3 months with the 9 before them.
        """
        review_filter, reviews = self.asked_about(pk)
        earlier = ComparisonFilters.of_checked(self.filters).period(Period(), "before_")
        if review_filter.period == earlier == Period():
            extent = reviews.extent()
            review_filter, earlier = review_filter.during(extent.recent), extent.earlier
        for name, period in (("start", review_filter.period), ("before_end", earlier)):
            if period == Period():
                raise BadParameters({name: ["Give both periods, or neither."]})
        try:
            comparison = answers.compare_periods(review_filter, earlier, reviews)
        except UserError as error:
            raise BadParameters({"before_end": [str(error)]}) from error
        return _reply(ComparisonSerializer, comparison)
