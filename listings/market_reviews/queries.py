"""Finds the reviews of a market that are recent enough to be read and compared."""

import datetime as dt

from django.db.models import Q, QuerySet

from listings.models import Market, MarketReview
from mlcore.text.guest_words import guest_words
from reviews.keywords.matching import KeywordFinder
from reviews.results.active_models import ActiveModels, active_models_of
from reviews.results.editing import Clause
from reviews.results.queries import basis_of

YEARS_READ = 3  # Older reviews say little of a place today, and only count for the seasons.


def first_day_read(market: Market) -> dt.date | None:
    """Return the start of the years that lead up to the market's newest review, if it has one."""
    if not market.reviews_by_month:
        return None
    newest = dt.date.fromisoformat(f"{max(market.reviews_by_month)}-01")
    return newest.replace(year=newest.year - YEARS_READ)


def bases_of(active_models: ActiveModels) -> dict[str, str]:
    """Return a current review's `basis` by its language, and under "" for all other languages.

    An own model changes topics and problems only by what it has learnt from corrections.
    """
    bundled = basis_of(active_models)
    return {"": bundled} | {
        language: bundled[:8] + version.digest[:8]
        for language, version in active_models.own.items()
        if any(verdict["count"] for verdict in version.card.get("corrections", {}).values())
    }


def is_read(bases: dict[str, str]) -> Q:
    taught = [language for language in bases if language]
    condition = Q(basis=bases[""]) & ~Q(language__in=taught)
    for language in taught:
        condition |= Q(basis=bases[language], language=language)
    return condition


def recent_reviews(market: Market) -> QuerySet[MarketReview]:
    since = first_day_read(market)
    return market.reviews.filter(date__gte=since) if since else market.reviews.none()


def unread_reviews(market: Market) -> QuerySet[MarketReview]:
    return recent_reviews(market).exclude(is_read(bases_of(active_models_of(market.organisation))))


def own_topics_in(review: MarketReview, finder: KeywordFinder) -> list[Clause]:
    """Return what the current keywords find in a review that has been read."""
    if review.keywords == finder.digest:
        return list(review.own_topics)
    return list(finder(guest_words(review.text), review.opinions).get("topics", []))
