"""Ranks the few things that an offer's owner should look at first.

Each rests on figures that the owner can check: the offer's own rating, reviews and price, and its
comparables. A weight only ranks them. What guests say goes first, and an amenity comes last.
"""

import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from hotelplatform.web.filters import percent
from listings.market_reviews.comparison import Saying
from listings.models import Listing
from listings.positioning.comparables import Comparison, amenity_name, our_amenities
from listings.positioning.experience import Experience
from listings.positioning.outlook import Outlook
from listings.prediction.summaries import Distribution
from mlcore.offers.advice.gaps import amenity_gaps
from reviews.figures.quotes import Quote
from reviews.results.names import problem_name

SHOWN = 3
KINDS = ("rating", "complaint", "price", "demand", "minimum_nights", "amenities")
LOW_PERCENTILE = 15  # A bad rating is this low in its market...
RATING_GAP = 0.2  # ...and this many stars under the median.
POOR_RATING = 4  # One that is under this is bad even from a review or two.
SETTLED_REVIEWS = 10
NEARLY_ALL = 0.9
MIN_COMPLAINT_SHARE = 0.04
MIN_COMPARABLES = 6  # Fewer say too little about price.
FAR_FROM_COMPARABLES = 1.5  # Without a model, a price must be this far beyond their middle half.
MIN_BETTER = 4
MOST = 0.75  # The share of better comparables that must have something.
LONG_STAY = 3  # Nights. A shorter minimum is nothing to remark on.
MONTHLY = 28  # Such a minimum is a choice of business, or the law.
NAMED_AMENITIES = 3


@dataclass(frozen=True)
class Priority:
    kind: str
    weight: float
    title: str
    evidence: list[str]
    problem: str | None = None
    quotes: Sequence[Quote | Saying] = ()


def priorities_of(
    listing: Listing,
    outlook: Outlook,
    stars: Distribution | None,
    comparison: Comparison,
    experience: Experience,
) -> list[Priority]:
    better = better_comparables(listing, comparison)
    is_bad = is_badly_rated(listing, stars)
    found = [
        *_complaints(experience),
        *_price(listing, outlook, comparison, is_bad),
        *_demand(listing, outlook, comparison),
        *_minimum_stay(listing, better),
        *(_rating(listing, stars, experience) if is_bad else _letdown(listing, outlook)),
        *(() if is_bad else _amenities(listing, better)),
    ]
    return sorted(found, key=lambda priority: -priority.weight)[:SHOWN]


def is_badly_rated(listing: Listing, stars: Distribution | None) -> bool:
    if not listing.rating or not stars or listing.rating > stars.median - RATING_GAP:
        return False
    if (listing.review_count or 0) < listing.market.min_reviews:
        return listing.rating < POOR_RATING
    return listing.rating < POOR_RATING or stars.percentile(listing.rating) <= LOW_PERCENTILE


def better_comparables(listing: Listing, comparison: Comparison) -> list[Listing]:
    """Return the comparables with more reviews in the last year, and not a clearly worse rating.

    For an offer whose own reviews are unknown, they are the busier half.
    """
    others = [comparable.listing for comparable in comparison.comparables]
    own = listing.reviews_last_year
    bar = (comparison.reviews or 0) if own is None else own
    least = (listing.rating or 0) - RATING_GAP
    return [
        other
        for other in others
        if (other.reviews_last_year or 0) > bar and (other.rating or least) >= least
    ]


def _rating(
    listing: Listing, stars: Distribution | None, experience: Experience
) -> Iterator[Priority]:
    assert stars and listing.rating
    count = int(listing.review_count or 0)
    values = {"rating": f"{listing.rating:.2f}", "median": f"{stars.median:.2f}", "count": count}
    evidence = [_("The typical listing in this market is rated %(median)s.") % values]
    is_settled = count >= listing.market.min_reviews
    if is_settled:
        share = min(100 - stars.percentile(listing.rating), 99)
        evidence.append(_("%(share)s%% of them are rated higher.") % {"share": share})
    elif count:
        text = ngettext(
            "It rests on %(count)s review, so a few good stays would lift it.",
            "It rests on %(count)s reviews, so a few good stays would lift it.",
            count,
        )
        evidence.append(text % values)
    if experience.complaints:
        evidence.append(_("Start with what its guests complain of."))
    elif not experience.has_guests:
        evidence.append(_("Import its reviews to see what guests complain of."))
    title = _("Its rating of %(rating)s is low for this market") % values
    yield Priority("rating", 10 if is_settled else 2, title, evidence)


def _letdown(listing: Listing, outlook: Outlook) -> Iterator[Priority]:
    """Point out a rating that is not bad, but is far under what the description promises."""
    if not listing.rating or (listing.review_count or 0) < SETTLED_REVIEWS:
        return
    higher = [band for band in outlook.rating_classes or () if band.low > listing.rating]
    if (share := sum(band.probability for band in higher)) >= NEARLY_ALL:
        title = _("Its rating of %(rating)s is low for such an offer")
        text = _("%(share)s of offers that are described like it are rated %(bar)s or more.")
        evidence = text % {"share": percent(share), "bar": f"{higher[0].low:g}"}
        yield Priority("rating", 1.9, title % {"rating": f"{listing.rating:.2f}"}, [evidence])


def _complaints(experience: Experience) -> Iterator[Priority]:
    for place, complaint in enumerate(experience.complaints):
        if (share := complaint.reviews / complaint.of) >= MIN_COMPLAINT_SHARE:
            title = _("Guests complain: %(problem)s") % {"problem": problem_name(complaint.problem)}
            counts = {"hits": complaint.reviews, "count": complaint.of}
            text = _("%(hits)s of its %(count)s latest reviews say so.")
            if experience.is_of_hotel:
                text = _("%(hits)s of its hotel’s %(count)s latest reviews say so.")
            evidence = [text % counts]
            # A third complaint must not crowd out an odd price, or a lack of guests.
            weight = 2 + min(10 * share, 5) if place < SHOWN - 1 else 1.5
            yield Priority(
                "complaint", weight, title, evidence, complaint.problem, complaint.quotes
            )


def _price(
    listing: Listing, outlook: Outlook, comparison: Comparison, is_badly_rated: bool
) -> Iterator[Priority]:
    price, market, nearby = listing.price, outlook.market_price, comparison.price
    if nearby and nearby.listings < MIN_COMPARABLES:
        nearby = None
    if price and market:
        low, high = market.low, market.high
    elif price and nearby:
        low = nearby.lower_quartile / FAR_FROM_COMPARABLES
        high = nearby.upper_quartile * FAR_FROM_COMPARABLES
    else:
        return
    is_above = price > high
    # Comparables that ask as much, or a bad rating, explain a price that the model finds odd.
    if is_above and nearby and price <= nearby.upper_quartile:
        return
    if not is_above and (price >= low or is_badly_rated or (nearby and price >= nearby.median)):
        return
    if is_above:
        title = _("Its price of %(price)s is above the market’s range for such an offer")
    else:
        title = _("Its price of %(price)s is below the market’s range for such an offer")
    evidence = []
    if market:
        text = _("Four in five such offers ask %(low)s to %(high)s a night.")
        evidence.append(text % {"low": f"{low:,.0f}", "high": f"{high:,.0f}"})
    if nearby:
        text = _("Its %(count)s comparables typically ask %(median)s.")
        evidence.append(text % {"count": nearby.listings, "median": f"{nearby.median:,.0f}"})
    weight = 2 + min(4 * math.log(price / high if is_above else low / price), 4)
    if is_above and (listing.reviews_last_year or 0) > (comparison.reviews or math.inf):
        evidence.append(_("It still gets more reviews than most of them, so guests may accept it."))
        weight = 1.2
    yield Priority("price", weight, title % {"price": f"{price:,.0f}"}, evidence)


def _demand(listing: Listing, outlook: Outlook, comparison: Comparison) -> Iterator[Priority]:
    if not outlook.actual or listing.review_count == 0:
        return  # One that was never reviewed may be new.
    count, expected = outlook.actual.reviews, outlook.expected
    evidence = []
    if comparison.reviews:
        text = _("Its comparables typically had %(count)s.")
        evidence.append(text % {"count": f"{comparison.reviews:,.0f}"})
    if not count:
        if listing.available_days == 0:
            evidence.append(_("Its calendar has no open night in the coming year."))
        else:
            evidence.append(_("Check that it is open for booking, and can be found."))
        yield Priority("demand", 2.5, _("It had no review in the last 12 months"), evidence)
    elif expected and count < math.floor(expected.reviews.low) and not _is_new(listing):
        title = ngettext(
            "It had only %(count)s review in the last 12 months",
            "It had only %(count)s reviews in the last 12 months",
            int(count),
        )
        evidence.append(_("Nine in ten such offers get more than it did."))
        yield Priority("demand", 2.2, title % {"count": int(count)}, evidence)


def _is_new(listing: Listing) -> bool:
    """Say whether its first review came in the last 12 months, so that its year may be short."""
    return bool(listing.review_count) and listing.review_count == listing.reviews_last_year


def _minimum_stay(listing: Listing, better: list[Listing]) -> Iterator[Priority]:
    own = listing.minimum_nights or 0
    stays = [other.minimum_nights for other in better if other.minimum_nights]
    shorter = [nights for nights in stays if nights <= own / 2]
    is_long = LONG_STAY <= own < MONTHLY
    if is_long and len(stays) >= MIN_BETTER and len(shorter) >= MOST * len(stays):
        values = {"own": f"{own:,.0f}", "hits": len(shorter), "count": len(stays)}
        text = _(
            "%(hits)s of %(count)s comparables that do better ask for half as long or less, "
            "typically %(nights)s. Local law may set a minimum."
        )
        title = _("Its minimum stay of %(own)s nights is long") % values
        evidence = text % (values | {"nights": f"{statistics.median_low(shorter):,.0f}"})
        yield Priority("minimum_nights", 2.1, title, [evidence])


def _amenities(listing: Listing, better: list[Listing]) -> Iterator[Priority]:
    gaps = amenity_gaps(listing.offer, [other.offer for other in better], our_amenities())
    common = [
        gap
        for gap in gaps
        if gap.amenity.addable and gap.of >= MIN_BETTER and gap.holders >= MOST * gap.of
    ]
    common = sorted(common, key=lambda gap: not gap.amenity.topic)[:NAMED_AMENITIES]
    # Hangers alone are no advice. It takes several things, or one that guests write about.
    if len(common) == NAMED_AMENITIES or any(gap.amenity.topic for gap in common):
        names = _(", ").join(amenity_name(gap.amenity.en) for gap in common)
        title = _("Comparables that do better list: %(amenities)s") % {"amenities": names}
        rarest = min(common, key=lambda gap: gap.holders)
        if rarest.holders == rarest.of:
            text = _(
                "All %(count)s with more reviews do. If yours has this too, add it to your listing."
            )
        else:
            text = _(
                "At least %(hits)s of the %(count)s with more reviews do. If yours has this too, "
                "add it to your listing."
            )
        evidence = text % {"hits": rarest.holders, "count": rarest.of}
        yield Priority("amenities", 1, title, [evidence])
