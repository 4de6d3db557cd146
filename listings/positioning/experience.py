"""Sets what an offer promises beside what its guests say in their reviews."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from django.db.models import Q

from hotelplatform.accounts.models import Organisation, in_hotels
from hotelplatform.common import bulk
from listings.market_reviews.comparison import Guest, Saying, guests_of, with_findings
from listings.models import Listing
from listings.positioning.comparables import our_amenities
from mlcore.sentiment.taxonomy import MATTERS, OTHER_PROBLEM
from mlcore.topics.vocabulary import mentioned_topics
from reviews.figures.problem_counts import by_problem
from reviews.figures.quotes import Quote, quotes_by_problem
from reviews.figures.scored_reviews import ScoredReview, ScoredReviews, read_scored_reviews
from reviews.keywords.matching import keyword_findings
from reviews.models import Review
from reviews.results.active_models import active_models_of
from reviews.results.queries import NEWEST_FIRST, in_organisation
from reviews.results.tags import SIGNS, topic_in

NEWEST_REVIEWS = 300
QUOTES = 3
MIN_PRAISE = 2
MIN_COMPLAINTS = 3  # Fewer may be the guests' own quirks, or the model's mistakes.
RECENT = dt.timedelta(730)  # A problem from longer before the newest review may be long fixed.
PROBLEMS_NAMED = 3
POLARITY_OF = {sign: polarity for polarity, sign in SIGNS.items()}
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
    quotes: list[Quote] = field(default_factory=list)  # The newest.


@dataclass(frozen=True)
class Complaint:
    problem: str
    reviews: int
    of: int  # The recent reviews in all.
    quotes: Sequence[Quote | Saying]  # A saying is from the market's reviews, which have no page.


@dataclass(frozen=True)
class Experience:
    listing: Listing
    scored: list[ScoredReview]  # The hotel's reviews, from which the findings come.
    has_guests: bool  # Whether any review was read, the hotel's or the market's.
    is_of_hotel: bool  # Whether the complaints are mostly from reviews that name no listing.
    complaints: list[Complaint]  # The commonest named problems.

    @property
    def reviews(self) -> int:
        return len(self.scored)

    @property
    def complained_of(self) -> list[Finding]:
        """Return what draws complaints, and is listed as an amenity."""
        return sorted(self._findings[0], key=lambda finding: -finding.complaints)

    @property
    def unmentioned(self) -> list[Finding]:
        """Return what is praised, and is not in the title or the description."""
        return sorted(self._findings[1], key=lambda finding: -finding.praise)

    @cached_property
    def _findings(self) -> tuple[list[Finding], list[Finding]]:
        return _findings(self.listing, self.scored)


def experiences_of(
    organisation: Organisation, listings: Sequence[Listing], hotels: Collection[int] | None
) -> dict[Listing, Experience]:
    """Read the offers' reviews together, since the offers of one hotel share most of theirs."""
    newest = {listing: _newest_ids(listing, hotels) for listing in listings}
    scored: dict[int, ScoredReview] = {}
    if ids := list({pk for own in newest.values() for pk in own}):
        wanted = Q(pk__in=bulk.listed(ids))
        read = read_scored_reviews(organisation, active_models_of(organisation), wanted)
        scored = {review.review: review for review in read if review.positive is not None}
    return {listing: _experience(listing, own, scored) for listing, own in newest.items()}


def _experience(
    listing: Listing, newest: dict[int, bool], scored: dict[int, ScoredReview]
) -> Experience:
    reviews = [scored[pk] for pk in newest if pk in scored]
    naming_it = sum(newest[review.review] for review in reviews)
    in_market = listing.market.reviews.filter(listing=listing.external_id).exclude(language="")
    guests = guests_of(listing) if in_market[:NEWEST_REVIEWS].count() > naming_it else []
    return Experience(
        listing,
        reviews,
        bool(reviews or guests),
        not guests and naming_it < len(reviews) / 2,
        _guests_complaints(guests) if guests else _complaints(listing, reviews),
    )


def _findings(listing: Listing, reviews: list[ScoredReview]) -> tuple[list[Finding], list[Finding]]:
    said: dict[tuple[str, str], list[int]] = defaultdict(list)
    for review in reviews:
        for tag in review.tags.split("|"):
            if named := topic_in(tag):
                said[named[1], POLARITY_OF[tag[1]]].append(review.review)

    listed: dict[str, list[str]] = defaultdict(list)
    amenities, own = our_amenities(), keyword_findings(listing.organisation)
    for label in listing.amenities if said else ():
        built_in = {amenities.classes[key].topic for key in amenities.map(label)} - {""}
        for topic in built_in | own.names_in(label):
            listed[topic].append(label)
    text = listing.offer.text if said else ""
    no_advice = mentioned_topics(text) | own.names_in(text) | UNSAID_TOPICS | UNKNOWABLE_TOPICS

    complained_of, unmentioned = [], []
    for topic in sorted({topic for topic, _ in said}):
        bad, good = (len(set(said[topic, side])) for side in ("negative", "positive"))
        if bad and listed[topic]:
            complained_of.append(Finding(topic, listed[topic], bad, good))
        is_praised = good >= max(MIN_PRAISE, 2 * bad)
        is_ours = listed[topic] or topic not in ON_SITE_TOPICS
        is_unsaid = listing.description and topic not in no_advice
        if is_praised and is_ours and is_unsaid:
            unmentioned.append(Finding(topic, listed[topic], bad, good))
    quoted = [(finding, "negative") for finding in complained_of]
    _add_quotes(listing, said, quoted + [(finding, "positive") for finding in unmentioned])
    return complained_of, unmentioned


def _complaints(listing: Listing, reviews: list[ScoredReview]) -> list[Complaint]:
    newest = max((review.date for review in reviews if review.date), default=dt.date.max)
    recent = ScoredReviews.of(
        review for review in reviews if newest - (review.date or newest) <= RECENT
    )
    shares = by_problem(recent)
    named = [name for name, share in shares.items() if share.hits >= MIN_COMPLAINTS][
        :PROBLEMS_NAMED
    ]
    quotes = quotes_by_problem(listing.organisation, recent, named) if named else {}
    return [
        Complaint(problem, shares[problem].hits, shares[problem].count, quotes[problem])
        for problem in named
    ]


def _guests_complaints(guests: list[Guest]) -> list[Complaint]:
    """Count the problems of an offer that more of the market's reviews name than its hotel's."""
    said: dict[str, list[tuple[float, Saying]]] = defaultdict(list)
    for guest in guests:
        clauses = sorted(guest.problems, key=lambda clause: clause["confidence"])
        for problem, clause in {clause["problem"]: clause for clause in clauses}.items():
            words = guest.text[clause["start"] : clause["end"]]
            said[problem].append((clause["confidence"], Saying(words, guest.language, guest.date)))
    said.pop(OTHER_PROBLEM, None)
    complaints = []
    for problem, sayings in sorted(said.items(), key=lambda item: -len(item[1]))[:PROBLEMS_NAMED]:
        surest = [saying for _, saying in sorted(sayings, key=lambda pair: -pair[0])]
        distinct = list({saying.text: saying for saying in surest}.values())
        complaints.append(Complaint(problem, len(sayings), len(guests), distinct[:QUOTES]))
    return [complaint for complaint in complaints if complaint.reviews >= MIN_COMPLAINTS]


def _add_quotes(
    listing: Listing, said: dict[tuple[str, str], list[int]], findings: list[tuple[Finding, str]]
) -> None:
    """Give each finding its newest quotes, and read no other review's text."""
    chosen = [list(dict.fromkeys(said[found.topic, side]))[:QUOTES] for found, side in findings]
    read = with_findings(listing.organisation, list({pk for ids in chosen for pk in ids}))
    by_id = {review.pk: (review, found) for review, found in read}
    for (finding, side), ids in zip(findings, chosen, strict=True):
        for review, found in filter(None, map(by_id.get, ids)):
            clauses = [
                review.full_text[mention["start"] : mention["end"]]
                for mention in found.topics
                if (mention["topic"], mention["polarity"]) == (finding.topic, side)
            ]
            if clauses:
                finding.quotes.append(Quote(review.pk, review.date, review.language, clauses[0]))


def _newest_ids(listing: Listing, hotels: Collection[int] | None) -> dict[int, bool]:
    """Return the newest reviews that name this listing, or are its hotel's and name none.

    Each id maps to whether the review names the listing.
    """
    reviews = Review.objects.filter(in_organisation(listing.organisation), in_hotels(hotels))
    reviews = reviews.exclude(language="").order_by(*NEWEST_FIRST)
    named = Q(listing=listing.external_id) & ~Q(listing="")  # To match the partial index.
    columns = ("date", "pk", "listing", "source", "external_id")
    rows = [
        row
        for condition in (named, Q(hotel=listing.hotel_id, listing=""))
        for row in reviews.filter(condition).values_list(*columns)[:NEWEST_REVIEWS]
    ]
    rows.sort(key=lambda row: (row[0] or dt.date.min, row[1]), reverse=True)
    # One file imported under two hotels holds each review twice.
    distinct = {(of, source, given or pk): pk for _, pk, of, source, given in rows}
    return {pk: bool(of) for (of, *_), pk in islice(distinct.items(), NEWEST_REVIEWS)}
