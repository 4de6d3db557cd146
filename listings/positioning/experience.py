"""Sets what an offer promises beside what its guests say in their reviews."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Q

from listings.models import Listing
from listings.positioning.comparables import our_amenities
from mlcore.sentiment.taxonomy import MATTERS
from mlcore.topics.vocabulary import mentioned_topics
from reviews.figures.quotes import Quote
from reviews.keywords.matching import keyword_findings
from reviews.models import Review
from reviews.results.findings import findings_of
from reviews.results.queries import (
    NEWEST_FIRST,
    handling_of,
    labelled,
    reviews_with_scores,
    score_of,
)

NEWEST_REVIEWS = 2000
QUOTES = 3
MIN_PRAISE = 2
# Nobody advertises these.
UNSAID_TOPICS = frozenset(
    {"price", "extra_charges", "mosquitoes", "smell", "check_out"}
    | {"insects", "booking", *MATTERS}
)
# No keywords tell whether a description mentions these.
UNKNOWABLE_TOPICS = frozenset({"accessibility", "lighting", "sockets", "equipment"})
# Guests mostly praise those down the street, so these count only where the offer lists one.
ON_SITE_TOPICS = frozenset({"bar", "breakfast", "restaurant"})


@dataclass(frozen=True)
class Finding:
    topic: str
    amenities: list[str]  # The offer's own labels for it.
    complaints: int  # This and `praise` count reviews, not mentions.
    praise: int
    quotes: list[Quote]  # The newest.


@dataclass(frozen=True)
class Experience:
    reviews: int
    complained_of: list[Finding]  # Listed as an amenity.
    unmentioned: list[Finding]  # Praised, and not in the title or the description.


def experience_of(listing: Listing, hotels: Collection[int] | None = None) -> Experience:
    reviews = _reviews_of(listing, hotels)
    said: dict[tuple[str, str | None], dict[int, Quote]] = defaultdict(dict)
    for review in reviews:
        text, scored = review.full_text, score_of(review)
        for mention in findings_of(scored[0], handling_of(review)).topics if scored else ():
            quote = Quote(
                review.pk, review.date, review.language, text[mention["start"] : mention["end"]]
            )
            said[mention["topic"], mention["polarity"]].setdefault(review.pk, quote)

    listed: dict[str, list[str]] = defaultdict(list)
    amenities, own = our_amenities(), keyword_findings(listing.organisation)
    for label in listing.amenities:
        built_in = {amenities.classes[key].topic for key in amenities.map(label)} - {""}
        for topic in built_in | own.names_in(label):
            listed[topic].append(label)
    mentioned = mentioned_topics(listing.offer.text) | own.names_in(listing.offer.text)
    no_advice = mentioned | UNSAID_TOPICS | UNKNOWABLE_TOPICS

    complained_of, unmentioned = [], []
    for topic in sorted({topic for topic, _ in said}):
        bad, good = (list(said[topic, side].values()) for side in ("negative", "positive"))
        counted = (topic, listed[topic], len(bad), len(good))
        if bad and listed[topic]:
            complained_of.append(Finding(*counted, bad[:QUOTES]))
        is_praised = len(good) >= max(MIN_PRAISE, 2 * len(bad))
        is_ours = listed[topic] or topic not in ON_SITE_TOPICS
        is_unsaid = listing.description and topic not in no_advice
        if is_praised and is_ours and is_unsaid:
            unmentioned.append(Finding(*counted, good[:QUOTES]))
    return Experience(
        len(reviews),
        sorted(complained_of, key=lambda finding: -finding.complaints),
        sorted(unmentioned, key=lambda finding: -finding.praise),
    )


def _reviews_of(listing: Listing, hotels: Collection[int] | None) -> list[Review]:
    """Return the scored reviews that name this listing, and its hotel's that name none."""
    named = Q(listing=listing.external_id) & ~Q(listing="")  # To match the partial index.
    reviews = reviews_with_scores(listing.organisation, labelled("scored"))
    reviews = reviews.filter(named | Q(hotel=listing.hotel_id, listing=""))
    if hotels is not None:
        reviews = reviews.filter(hotel__in=hotels)
    newest = reviews.order_by(*NEWEST_FIRST)[:NEWEST_REVIEWS]
    # One file imported under two hotels holds each review twice.
    distinct = {
        (review.listing, review.source, review.external_id or review.pk): review
        for review in newest
    }
    return list(distinct.values())
