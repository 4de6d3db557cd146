"""Gathers the figures of one hotel's monthly report."""

import datetime as dt
from dataclasses import dataclass

from hotelplatform.hotels.models import Hotel
from mlcore.statistics.intervals import Share
from reviews.figures.answers import (
    Comparison,
    Fixes,
    HotelSentiment,
    compare_periods,
    fixes_for,
    hotel_sentiment,
)
from reviews.figures.problem_counts import by_problem
from reviews.figures.problems import Problems, problems_of
from reviews.figures.quotes import Quote, quotes_by_aspect
from reviews.figures.scored_reviews import ScoredReviews
from reviews.figures.summaries import Mentions, Summary, by_aspect, summarise
from reviews.results.filters import DEFAULT_MONTHS, Period, ReviewFilter, month_start

MOST_PRAISED = 3


@dataclass(frozen=True)
class Report:
    month: dt.date
    review_filter: ReviewFilter
    summary: Summary
    aspects: list[Mentions]
    month_problems: dict[str, Share]  # Those that any guest named, the commonest first.
    praise: list[tuple[Mentions, list[Quote]]]
    comparison: Comparison  # With the eleven months before.
    # One month has too few reviews to price a complaint, so these cover twelve.
    year: ReviewFilter
    year_sentiment: HotelSentiment
    fixes: Fixes
    problems: Problems


def report_on(hotel: Hotel, month: dt.date, hotel_reviews: ScoredReviews) -> Report:
    review_filter = ReviewFilter(hotel, Period.of_months(month))
    year = review_filter.during(Period.of_months(month, DEFAULT_MONTHS))
    sentiment = hotel_sentiment(year, hotel_reviews)
    reviews = hotel_reviews.within(review_filter)
    aspects, quotes = by_aspect(reviews), quotes_by_aspect(hotel.organisation, reviews, "positive")
    praised = sorted(aspects, key=lambda aspect: -aspect.praise.hits)[:MOST_PRAISED]
    return Report(
        month_start(month),
        review_filter,
        summarise(reviews),
        aspects,
        {name: guests for name, guests in by_problem(reviews).items() if guests.hits},
        [(aspect, quotes[aspect.name]) for aspect in praised if aspect.praise.hits],
        compare_periods(
            review_filter,
            Period.of_months(month_start(month, -1), DEFAULT_MONTHS - 1),
            hotel_reviews,
        ),
        year,
        sentiment,
        fixes_for(hotel, sentiment.reviews),
        problems_of(year, hotel_reviews),
    )
