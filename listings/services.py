"""Ties listings to hotels, and stores what an operator chooses for a market."""

from collections.abc import Sequence
from dataclasses import asdict

from django.db import transaction

from hotelplatform.accounts.models import Organisation
from hotelplatform.hotels.models import Hotel
from hotelplatform.hotels.services import get_or_create_hotel
from hotelplatform.runs.services import request_run
from listings.models import ComparableChoice, Listing, Market, Ontology
from listings.queries import listing_with_id, market_versions
from mlcore.errors import UserError
from mlcore.graph.amenities import Amenity

MAX_CHOICES = 100


def score_soon(organisation: Organisation) -> None:
    request_run(organisation, "score_listings")


def train_soon(market: Market) -> None:
    request_run(market.organisation, "train_offers", str(market.pk))


def set_labelling(market: Market, high_rating: float | None, min_reviews: int | None) -> None:
    """What counts as highly rated, from the next training on."""
    if high_rating is not None and not 1 < high_rating <= 5:
        raise UserError("The high rating must be above 1 and at most 5.")
    if min_reviews is not None and not 1 <= min_reviews <= 10_000:
        raise UserError("The number of reviews must be from 1 to 10,000.")
    market.high_rating = high_rating or market.high_rating
    market.min_reviews = min_reviews or market.min_reviews
    market.save(update_fields=["high_rating", "min_reviews"])


def store_ontology(organisation: Organisation, classes: Sequence[Amenity]) -> None:
    stored = {"classes": [asdict(one) for one in classes]}
    Ontology.objects.update_or_create(organisation=organisation, defaults=stored)


def claim_listing(hotel: Hotel, market: Market, external_id: str) -> None:
    """Tie a market's listing to a hotel, as its own offer."""
    listing = listing_with_id(market, external_id)
    Listing.objects.of(hotel.organisation).filter(pk=listing.pk).update(hotel=hotel)
    if market.pk in market_versions(hotel.organisation):
        score_soon(hotel.organisation)  # For its drivers and suggestions.


@transaction.atomic
def claim_for_hotel_named(name: str, market: Market, external_id: str) -> Hotel:
    """The same, creating the hotel if it is new: a single rental is a small hotel."""
    hotel, _ = get_or_create_hotel(market.organisation, name)
    claim_listing(hotel, market, external_id)
    return hotel


def release_listing(listing: Listing) -> None:
    listing.hotel = None
    listing.save(update_fields=["hotel"])


@transaction.atomic
def choose_comparables(
    offer: Listing, add: Sequence[str] = (), remove: Sequence[str] = (), reset: bool = False
) -> None:
    """By the listings' ids in the market's file. `reset` first forgets earlier choices."""
    offer.organisation.lock()
    if reset:
        offer.choices.all().delete()
    if both := set(add) & set(remove):
        raise UserError(f"Listing {min(both)!r} is both added and removed.")
    for external_id in (*add, *remove):
        others = offer.market.listings.exclude(pk=offer.pk)
        if not (other := others.filter(external_id=external_id).first()):
            raise UserError(
                f"{offer.market.name} has no other listing with the id {external_id!r}."
            )
        ComparableChoice.objects.update_or_create(
            organisation=offer.organisation,
            offer=offer,
            other=other,
            defaults={"included": external_id in add},
        )
    if offer.choices.count() > MAX_CHOICES:
        raise UserError(f"At most {MAX_CHOICES} comparables can be added or removed. Reset them.")
