"""A hotel's overview, which shows its reviews and its offers."""

from django.http import HttpRequest, HttpResponse

from hotelplatform.accounts.access import for_members
from hotelplatform.accounts.models import Member
from reviews.figures import answers as insight
from reviews.figures.hotel_pages import hotel_filter, hotel_page
from reviews.figures.summaries import by_aspect, by_split
from reviews.results.filters import SPLITS

SPLIT_ROWS = 12


@for_members
def overview(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    scope, extent = hotel_filter(request, member, pk)
    sentiment = insight.hotel_sentiment(scope)
    splits = {split: by_split(sentiment.facts, split, SPLIT_ROWS) for split in SPLITS}
    context = {
        "sentiment": sentiment,
        "summary": sentiment.overall,
        "aspects": by_aspect(sentiment.facts),
        "fixes": insight.fixes_for(scope.hotel, sentiment.facts),
        "splits": {
            split: [(value, scope.where(split, value), summary) for value, summary in rows]
            for split, rows in splits.items()
            if rows
        },
    }
    return hotel_page(request, "dashboard/overview.html", scope, extent, context)
