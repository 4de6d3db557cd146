"""Sets what an offer's guests praise and complain of against what its comparables' guests do."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Q, Window
from django.db.models.functions import RowNumber

from hotelplatform.accounts.models import Organisation
from listings.market_reviews.queries import first_day_read, own_topics_in
from listings.models import Listing, Market, MarketReview
from mlcore.sentiment.results import NEGATIVE, POSITIVE
from mlcore.statistics.exact import holm, p_value
from mlcore.statistics.intervals import Share
from reviews.keywords.matching import KeywordFinder, keyword_findings
from reviews.models import Review, Score
from reviews.results.active_models import active_models_of
from reviews.results.editing import Clause
from reviews.results.findings import Findings, findings_of
from reviews.results.queries import NEWEST_FIRST

OWN_REVIEWS = 300
REVIEWS_EACH = 60  # So that one busy comparable does not speak for all.
MIN_GUESTS = 3
MIN_RATIO = 1.5
ALPHA = 0.1  # For all topics together.


@dataclass(frozen=True)
class Guest:
    """Holds what one review says, whether it is the hotel's or the market's."""

    date: dt.date | None
    language: str
    text: str
    topics: list[Clause]
    problems: list[Clause]
    review: int | None = None  # Its id, if it is one of the hotel's reviews.


@dataclass(frozen=True)
class Saying:
    text: str
    language: str
    date: dt.date | None


@dataclass(frozen=True)
class Mentions:
    """Counts the reviews that praise one topic, or that complain of it, on either side."""

    topic: str
    polarity: str
    own: Share
    theirs: Share
    difference: str  # "more" or "less" at the offer, if that is clear. Otherwise it is blank.
    own_quote: Saying | None
    their_quote: Saying | None


@dataclass(frozen=True)
class GuestComparison:
    since: dt.date
    own_reviews: int
    their_reviews: int
    is_of_hotel: bool  # No review names the offer, so its hotel's stand in, from any site.
    praise: list[Mentions]  # In both lists, clear differences come first, then the most mentioned.
    complaints: list[Mentions]

    @property
    def weaknesses(self) -> list[Mentions]:
        return [row for row in self.complaints if row.difference == "more"] + [
            row for row in self.praise if row.difference == "less"
        ]

    @property
    def strengths(self) -> list[Mentions]:
        return [row for row in self.praise if row.difference == "more"] + [
            row for row in self.complaints if row.difference == "less"
        ]


def compare_guests(offer: Listing, comparables: Iterable[Listing]) -> GuestComparison | None:
    """Return None if the market has no reviews."""
    if not (since := first_day_read(offer.market)):
        return None
    ids = [listing.external_id for listing in comparables]
    finder = keyword_findings(offer.organisation)
    theirs = [_guest(review, finder) for review in _newest(offer.market, ids, since, REVIEWS_EACH)]
    named = guests_of(offer, since)
    own = named or list(_hotel_guests(offer, Q(listing=""), since).values())
    # Guests on other sites write differently, so no difference from them is called clear.
    rows = _mentions(own, theirs, is_fair=bool(named))
    praise, complaints = (
        [row for row in rows if row.polarity == polarity] for polarity in (POSITIVE, NEGATIVE)
    )
    is_of_hotel = bool(own) and not named
    return GuestComparison(since, len(own), len(theirs), is_of_hotel, praise, complaints)


def guests_of(offer: Listing, since: dt.date | None = None) -> list[Guest]:
    """Return the read reviews that name an offer, newest first, the hotel's and the market's.

    A review that both hold counts once, with the hotel's corrections.
    """
    since = since or first_day_read(offer.market) or dt.date.min
    finder = keyword_findings(offer.organisation)
    guests: dict[tuple[dt.date | None, str], Guest] = {
        (review.date, review.wording): _guest(review, finder)
        for review in _newest(offer.market, [offer.external_id], since, OWN_REVIEWS)
    }
    named = Q(listing=offer.external_id) & ~Q(listing="")  # To match the partial index.
    joined = {**guests, **_hotel_guests(offer, named, since)}.values()
    return sorted(joined, key=lambda guest: guest.date or since, reverse=True)[:OWN_REVIEWS]


def _newest(market: Market, ids: list[str], since: dt.date, each: int) -> Iterable[MarketReview]:
    reviews = market.reviews.filter(listing__in=ids, date__gte=since).exclude(language="")
    place = Window(RowNumber(), partition_by="listing", order_by=("-date", "-pk"))
    return reviews.annotate(place=place).filter(place__lte=each).order_by("-date", "-pk")


def _guest(review: MarketReview, finder: KeywordFinder) -> Guest:
    topics = review.topics + own_topics_in(review, finder)
    return Guest(review.date, review.language, review.text, topics, review.problems)


def _hotel_guests(
    offer: Listing, which: Q, since: dt.date
) -> dict[tuple[dt.date | None, str], Guest]:
    reviews = Review.objects.filter(which, hotel=offer.hotel_id or 0, date__gte=since)
    newest = reviews.exclude(language="").order_by(*NEWEST_FIRST).values_list("pk", flat=True)
    return {
        (review.date, review.traits.wording): Guest(
            review.date, review.language, review.full_text, found.topics, found.problems, review.pk
        )
        for review, found in with_findings(offer.organisation, list(newest[:OWN_REVIEWS]))
    }


def with_findings(organisation: Organisation, ids: list[int]) -> list[tuple[Review, Findings]]:
    """Return those of the organisation's reviews that are scored, in the order of `ids`."""
    if not ids:
        return []
    is_active = active_models_of(organisation).serves("model_version", "review__language")
    scores = Score.objects.filter(is_active, review__in=ids).select_related("review__handling")
    by_id = {score.review_id: score for score in scores}
    return [
        (score.review, findings_of(score, getattr(score.review, "handling", None)))
        for score in filter(None, map(by_id.get, ids))
    ]


def _sayings(guests: Sequence[Guest]) -> dict[tuple[str, str], list[Saying]]:
    """Return, by topic and polarity, a quote from each guest who says so."""
    sayings = defaultdict(list)
    for guest in guests:
        clauses = {(clause["topic"], clause["polarity"]): clause for clause in guest.topics}
        for key, clause in clauses.items():
            if clause["polarity"]:
                quote = guest.text[clause["start"] : clause["end"]]
                sayings[key].append(Saying(quote, guest.language, guest.date))
    return sayings


def _mentions(own: Sequence[Guest], theirs: Sequence[Guest], *, is_fair: bool) -> list[Mentions]:
    ours, others = _sayings(own), _sayings(theirs)
    shares = {
        key: (Share(len(ours[key]), len(own)), Share(len(others[key]), len(theirs)))
        for key in sorted({*ours, *others})
    }
    tested = {
        repr(key): p_value([pair])
        for key, pair in shares.items()
        if is_fair and theirs and pair[0].hits + pair[1].hits >= MIN_GUESTS
    }
    clear = holm(tested, ALPHA)
    rows = [
        Mentions(
            *key,
            *pair,
            _difference(*pair) if repr(key) in clear else "",
            next(iter(ours[key]), None),
            next(iter(others[key]), None),
        )
        for key, pair in shares.items()
    ]
    return sorted(rows, key=lambda row: (not row.difference, -row.own.hits - row.theirs.hits))


def _difference(own: Share, theirs: Share) -> str:
    ours, others = own.value or 0, theirs.value or 0
    if own.hits >= MIN_GUESTS and ours >= MIN_RATIO * others:
        return "more"
    return "less" if others >= MIN_RATIO * ours else ""
