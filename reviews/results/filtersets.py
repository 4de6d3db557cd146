"""Defines the query parameters that filter reviews, once for the pages and the API.

To add a filter, declare it on `SearchFilters`. The review list and the inbox then take it, and so
does the API, whose checks and schema `serializers.FilterQuery` derives from these classes. Add
it to indexes/facets.py too, or a rare value of it is sought among all reviews.
"""

import datetime as dt
from functools import cached_property
from typing import Any, Self

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Q, QuerySet
from django.forms.utils import pretty_name
from django.utils.translation import gettext_lazy as _
from django_filters import CharFilter, ChoiceFilter, DateFilter, Filter, FilterSet

from hotelplatform.common.searching import contains
from hotelplatform.hotels.models import Hotel
from hotelplatform.web.pages import Form
from mlcore.errors import UserError
from mlcore.sentiment.results import ASPECTS, POLARITIES, POSITIVE
from mlcore.sentiment.taxonomy import PROBLEMS
from reviews.models import MAX_LABEL, TEXT_FIELDS, Review
from reviews.results.answering import UNANSWERED
from reviews.results.filters import SPLITS, Period, ReviewFilter, splits_condition
from reviews.results.queries import NOT_DONE, SENTIMENTS, labelled
from reviews.results.tags import SIGNS, aspect_tag, problem_tag, topic_tag

MAX_SEARCH = 100
DATE_LIMITS = [MinValueValidator(dt.date(1900, 1, 1)), MaxValueValidator(dt.date(2200, 1, 1))]
ISO_DAY: dict[str, Any] = {"input_formats": ["%Y-%m-%d"], "validators": DATE_LIMITS}

Reviews = QuerySet[Review]


def choices_of(values: Any) -> list[tuple[str, str]]:
    return [(value, value) for value in values]


def opinion_tags(aspect: str, topic: str | None, polarity: str | None) -> list[str]:
    """Return the tags of which a review needs one to fit these filters."""
    sides = [polarity] if polarity else POLARITIES
    return [topic_tag(side, aspect, topic) if topic else aspect_tag(side, aspect) for side in sides]


class Filters(FilterSet):  # type: ignore[misc]
    """Filters narrow a queryset from `reviews_with_scores`, and refuse a value that is bad."""

    class Meta:
        model, fields, form = Review, (), Form

    def __init__(self, data: Any = None) -> None:
        super().__init__(data)
        for name, declared in self.base_filters.items():
            self.filters[name].label = declared.label or pretty_name(name)

    @classmethod
    def of_checked(cls, values: dict[str, Any]) -> Self:
        """Take values that the API has checked already."""
        filters = cls(values)
        filters.values = {name: values.get(name) for name in cls.base_filters}
        return filters

    @cached_property
    def values(self) -> dict[str, Any]:
        return dict(self.form.checked())

    def filter_queryset(self, queryset: Reviews) -> Reviews:
        for name, value in self.values.items():
            if value:
                queryset = self.filters[name].filter(queryset, value)
        return queryset


class PeriodFilters(Filters):
    """These choose the reviews that figures are counted from: a period and a group of guests."""

    start = DateFilter(
        method="by_date",
        label=_("From"),
        help_text="The first day. Giving either end leaves out undated reviews.",
        **ISO_DAY,
    )
    end = DateFilter(
        method="by_date", label=_("To"), help_text="The last day, which is included.", **ISO_DAY
    )
    language = CharFilter(method="by_split", max_length=MAX_LABEL)
    source = CharFilter(
        method="by_split", max_length=MAX_LABEL, help_text="The review site, or `-` for none."
    )
    trip_type = CharFilter(method="by_split", max_length=MAX_LABEL)
    room_type = CharFilter(method="by_split", max_length=MAX_LABEL)

    def by_date(self, reviews: Reviews, name: str, day: dt.date) -> Reviews:
        return reviews.filter(Period(**{name: day}).condition)

    def by_split(self, reviews: Reviews, name: str, value: str) -> Reviews:
        return reviews.filter(splits_condition({name: value}))

    def period(self, default: Period, prefix: str = "") -> Period:
        """Return the period, or `default` if the URL names neither end. An empty end is open."""
        names = f"{prefix}start", f"{prefix}end"
        if not any(name in self.data for name in names):
            return default
        start, end = (self.values[name] for name in names)
        if start and end and start > end:
            raise UserError("The period ends before it starts.")
        return Period(start, end)

    def review_filter(self, hotel: Hotel, default: Period) -> ReviewFilter:
        splits = {name: self.values[name] for name in SPLITS if self.values[name]}
        return ReviewFilter(hotel, self.period(default), splits)


class ComparisonFilters(PeriodFilters):
    """These add the earlier period of a comparison, which `period` reads with its prefix."""

    before_start = DateFilter(label=_("From"), **ISO_DAY)
    before_end = DateFilter(label=_("To"), **ISO_DAY)


class PagePeriodFilters(ComparisonFilters):
    """These add the month of a report, so that a hotel's pages all check the same parameters."""

    month = DateFilter(label=_("Month"), input_formats=["%Y-%m"], validators=DATE_LIMITS)


class SearchFilters(Filters):
    """These choose reviews by what they say."""

    sentiment = ChoiceFilter(method="by_sentiment", choices=choices_of(SENTIMENTS))
    aspect = ChoiceFilter(method="by_opinion", choices=choices_of(ASPECTS))
    topic = CharFilter(method="by_opinion", max_length=MAX_LABEL, help_text="Give `aspect` too.")
    polarity = ChoiceFilter(
        method="by_opinion",
        choices=choices_of(POLARITIES),
        help_text="The polarity of an opinion on the `topic`, else the `aspect`, else anything.",
    )
    problem = ChoiceFilter(
        method="by_problem", choices=choices_of(PROBLEMS), help_text="A problem that it names."
    )
    q = CharFilter(
        method="by_words",
        label=_("Search"),
        max_length=MAX_SEARCH,
        help_text="Words that must all occur.",
    )
    answered = ChoiceFilter(
        method="by_answer",
        choices=choices_of(("true", "false")),
        help_text="Whether it has a reply that was not rejected, or is marked as answered.",
    )

    def by_answer(self, reviews: Reviews, name: str, answered: str) -> Reviews:
        return reviews.filter(~UNANSWERED if answered == "true" else UNANSWERED)

    def by_sentiment(self, reviews: Reviews, name: str, sentiment: str) -> Reviews:
        return reviews.filter(labelled(sentiment))

    def by_opinion(self, reviews: Reviews, name: str, value: str) -> Reviews:
        """Keep the reviews with one opinion that fits the aspect, topic and polarity together."""
        aspect, topic, polarity = (self.values[key] for key in ("aspect", "topic", "polarity"))
        if aspect:
            found = [Q(tags__contains=f"|{tag}|") for tag in opinion_tags(aspect, topic, polarity)]
            return reviews.filter(Q(*found, _connector="OR"))
        return reviews.filter(Q(tags__contains=f"|{SIGNS[polarity]}") if polarity else Q())

    def by_problem(self, reviews: Reviews, name: str, problem: str) -> Reviews:
        return reviews.filter(Q(tags__contains=f"|{problem_tag(problem)}|"))

    def by_words(self, reviews: Reviews, name: str, words: str) -> Reviews:
        """Search by substring, since full-text search misses Chinese words of two characters."""
        for word in words.split():
            matches = (contains(field, word) for field in TEXT_FIELDS)
            reviews = reviews.filter(Q(*matches, _connector="OR"))
        return reviews


class ApiSearchFilters(SearchFilters):
    """Each of these goes by the field of the API's review that has its name."""

    counts_as = ChoiceFilter(
        method="by_counts_as",
        choices=choices_of(POLARITIES),
        help_text="The reviews behind a hotel's count of `positive` or `negative`.",
    )

    def by_sentiment(self, reviews: Reviews, name: str, sentiment: str) -> Reviews:
        if sentiment in POLARITIES:
            return reviews.filter(Q(reads_positive=sentiment == POSITIVE))
        return super().by_sentiment(reviews, name, sentiment)

    def by_counts_as(self, reviews: Reviews, name: str, polarity: str) -> Reviews:
        return reviews.filter(labelled(polarity))


class FlagFilter(Filter):  # type: ignore[misc]
    field_class = forms.BooleanField


class PageSearchFilters(SearchFilters):
    """These add the filters that only links between pages use."""

    rated = FlagFilter(method=lambda reviews, *_: reviews.filter(rating__isnull=False))
    open = FlagFilter(method=lambda reviews, *_: reviews.filter(NOT_DONE))
