"""Compares an offer with similar listings nearby, which are found automatically or chosen."""

import math
import statistics
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache

from django.db.models import F, IntegerField, QuerySet
from django.db.models.functions import Abs, Coalesce, Left
from django.utils.translation import get_language

from hotelplatform.common.searching import equals
from listings.markets.queries import not_of_other_hotels
from listings.models import Listing
from listings.prediction.queries import ACTIVE
from mlcore.graph.amenities import Amenities
from mlcore.graph.offer import SHARED_OPENING, Offer
from mlcore.graph.room_types import standard_room_type
from mlcore.offers.advice.comparables import (
    COMPARABLES,
    MAX_KILOMETRES,
    PriceComparison,
    compare_price,
    distance_between,
    guest_range,
    nearest,
)
from mlcore.offers.advice.gaps import Gap, amenity_gaps

CANDIDATES = 500
# The search widens by these steps, in degrees of latitude, until it has enough candidates.
REACHES = (0.005, 0.015, 0.05, MAX_KILOMETRES / 111)
ENOUGH_HOSTS = 4 * COMPARABLES
# All that tells how alike two offers are.
LIKENESS = (
    *("external_id", "host_id", "neighbourhood", "property_type", "room_type"),
    *("latitude", "longitude", "accommodates", "bedrooms", "price"),
)


@dataclass(frozen=True)
class Comparable:
    listing: Listing
    kilometres: float | None
    added: bool  # By the operator.


@dataclass(frozen=True)
class Comparison:
    comparables: list[Comparable]
    is_edited: bool
    price: PriceComparison | None
    gaps: list[Gap]

    @property
    def reviews(self) -> float | None:
        """Return the comparables' median number of reviews in the last 12 months."""
        counts = [comparable.listing.reviews_last_year for comparable in self.comparables]
        known = [count for count in counts if count is not None]
        return statistics.median(known) if known else None


@cache
def our_amenities() -> Amenities:
    return Amenities()


def amenity_name(english: str) -> str:
    return _chinese_names().get(english, english) if get_language() == "zh-hans" else english


def comparison_of(listing: Listing, hotel_ids: Collection[int] | None = None) -> Comparison:
    choices = list(listing.choices.select_related("other").order_by("pk"))
    wanted = [choice.other_id for choice in choices if choice.included]
    visible = listing.market.snapshot.filter(not_of_other_hotels(hotel_ids)).in_bulk(wanted)
    added, offer = [visible[pk] for pk in wanted if pk in visible], listing.offer
    similar = _similar(listing).exclude(pk__in=[choice.other_id for choice in choices])
    # Some snapshots have no prices at all.
    has_prices = listing.market.snapshot.filter(price__gt=0).exists()
    closest = nearest(offer, _nearby(offer, similar.filter(price__gt=0) if has_prices else similar))
    ids = [other.external_id for other in closest]
    by_id = {other.external_id: other for other in similar.filter(external_id__in=ids)}
    listings = added + [by_id[external_id] for external_id in ids if external_id in by_id]
    offers = [comparable.offer for comparable in listings]
    comparables = [
        Comparable(comparable, distance_between(offer, other), comparable in added)
        for comparable, other in zip(listings, offers, strict=True)
    ]
    gaps = amenity_gaps(offer, offers, our_amenities())
    return Comparison(comparables, bool(choices), compare_price(offer, offers), gaps)


def _similar(listing: Listing) -> QuerySet[Listing]:
    """Return the active listings of other hosts that are of its kind and size."""
    # Given `hotel=None`, SQLite would walk the index of hotels, and so nearly every listing.
    others = listing.market.snapshot.alias(owner=Coalesce("hotel", 0, output_field=IntegerField()))
    others = others.filter(ACTIVE, owner=0)
    if listing.host_id:
        others = others.exclude(host_id=listing.host_id)
    if room_type := standard_room_type(listing.room_type):
        others = others.filter(
            equals("room_type", room_type) | equals("room_type", listing.room_type)
        )
    if listing.accommodates:
        others = others.filter(accommodates__range=guest_range(listing.accommodates))
    return others


def _nearby(offer: Offer, similar: QuerySet[Listing]) -> list[Offer]:
    """Return the nearest of the similar listings, without reading all of a large market."""
    found: list[Offer] = []
    for area in _widening(offer, similar):
        rows = area.annotate(opening=Left("description", SHARED_OPENING))
        rows = rows.values(*LIKENESS, "opening")[:CANDIDATES]
        known = {other.external_id for other in found}
        found += [
            Offer(description=row.pop("opening"), **row)
            for row in rows
            if row["external_id"] not in known
        ]
        if len({other.host for other in found}) >= ENOUGH_HOSTS:
            break
    return found


def _widening(offer: Offer, similar: QuerySet[Listing]) -> Iterator[QuerySet[Listing]]:
    if not offer.point:
        if offer.neighbourhood:
            yield similar.filter(equals("neighbourhood", offer.neighbourhood)).order_by(
                "external_id"
            )
        yield similar.order_by("external_id")
        return
    north, east = offer.point
    narrowing = max(math.cos(math.radians(north)), 0.01)
    away = Abs(F("latitude") - north) + Abs(F("longitude") - east) * narrowing
    for reach in REACHES:
        yield similar.filter(
            latitude__range=(north - reach, north + reach),
            longitude__range=(east - reach / narrowing, east + reach / narrowing),
        ).order_by(away, "pk")
    yield similar.filter(latitude=None).order_by("pk")


@cache
def _chinese_names() -> dict[str, str]:
    amenities = our_amenities().classes.values()
    return {amenity.en: amenity.zh or amenity.en for amenity in amenities}
