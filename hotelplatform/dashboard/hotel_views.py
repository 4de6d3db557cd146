"""Serves a hotel's overview, which shows its reviews and its offers."""

from django.http import HttpRequest, HttpResponse

from hotelplatform.accounts.access import for_members, keeps_to_hotels
from hotelplatform.accounts.models import Member
from reviews.figures import answers
from reviews.figures.hotel_pages import hotel_filter, hotel_page
from reviews.figures.problems import problems_of
from reviews.figures.summaries import by_aspect, by_split
from reviews.results.filters import SPLITS

SPLIT_ROWS = 12
SHOWN_PROBLEMS = 3


@for_members
@keeps_to_hotels
def overview(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    review_filter, hotel_reviews = hotel_filter(request, member, pk)
    sentiment = answers.hotel_sentiment(review_filter, hotel_reviews)
    splits = {split: by_split(sentiment.reviews, split, SPLIT_ROWS) for split in SPLITS}
    context = {
        "sentiment": sentiment,
        "summary": sentiment.overall,
        "aspects": by_aspect(sentiment.reviews),
        "problems": problems_of(review_filter, hotel_reviews, SHOWN_PROBLEMS),
        "shown_problems": SHOWN_PROBLEMS,
        "splits": {
            split: [(value, review_filter.where(split, value), summary) for value, summary in rows]
            for split, rows in splits.items()
            if rows
        },
    }
    return hotel_page(request, "dashboard/overview.html", review_filter, hotel_reviews, context)
