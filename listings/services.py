"""Ties listings to hotels, and stores what an operator chooses for a market."""

import uuid
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import Q

from hotelplatform.accounts.models import Organisation
from hotelplatform.common.cleaning import clean_name
from hotelplatform.hotels.models import MAX_NAME, Hotel
from hotelplatform.hotels.services import get_or_create_hotel
from hotelplatform.registry import services as registry
from hotelplatform.registry.models import ModelVersion
from hotelplatform.registry.queries import read_model_file
from hotelplatform.runs.models import Run
from hotelplatform.runs.services import request_run
from listings.models import Boundaries, ComparableChoice, Listing, Market, Ontology
from listings.queries import listing_with_id, market_versions, offer_owners
from mlcore.errors import UserError
from mlcore.graph.amenities import Amenity
from reviews.erasing import delete_hotel
from reviews.merging import move_reviews

MAX_CHOICES = 100
MAX_CLAIMED = 500  # At once.


def score_soon(organisation: Organisation) -> None:
    request_run(organisation, "score_listings")


def train_soon(market: Market) -> Run:
    return request_run(market.organisation, "train_offers", str(market.pk))


def activate_version(organisation: Organisation, version: ModelVersion) -> None:
    read_model_file(version)  # A damaged one must not replace one that works.
    registry.activate(organisation, version)
    score_soon(organisation)


def store_boundaries(market: Market, geojson: dict[str, Any]) -> None:
    Boundaries.objects.update_or_create(
        organisation=market.organisation, market=market, defaults={"geojson": geojson}
    )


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


@transaction.atomic
def claim_listing(hotel: Hotel, market: Market, external_id: str) -> None:
    """Tie a market's listing to a hotel, as its own offer."""
    hotel.organisation.lock()
    listing = listing_with_id(market, external_id)
    Listing.objects.of(hotel.organisation).filter(pk=listing.pk).update(hotel=hotel)
    before = Hotel.objects.of(hotel.organisation).exclude(pk=hotel.pk)
    for old in before.filter(Q(pk=listing.hotel_id or 0) | Q(name=_name_as_hotel(listing))):
        move_reviews(old, hotel, external_id)
    _drop_own_hotel(listing)
    if market.pk in market_versions(hotel.organisation):
        score_soon(hotel.organisation)  # For its drivers and suggestions.


@transaction.atomic
def claim_for_hotel_named(name: str, market: Market, external_id: str) -> Hotel:
    """The same, creating the hotel if it is new: a single rental is a small hotel."""
    hotel, _ = get_or_create_hotel(market.organisation, name)
    claim_listing(hotel, market, external_id)
    return hotel


@transaction.atomic
def claim_all(market: Market, by: str, external_id: str, hotel: str) -> list[Listing]:
    """`by` is "listing" or "host". With no `hotel`, each listing becomes a hotel of its own."""
    market.organisation.lock()
    listings = [listing_with_id(market, external_id)] if by == "listing" else []
    if by == "host":
        of_host = market.listings.filter(host_id=external_id).order_by("pk")
        if not of_host.exists():
            raise UserError(f"{market.name} has no host with the id {external_id!r}.")
        listings = list(of_host.filter(hotel=None)[: MAX_CLAIMED + 1])
        if not listings:
            raise UserError(
                f"Every listing of host {external_id!r} is already claimed. "
                "To move one to another hotel, claim it by its listing id."
            )
    if len(listings) > MAX_CLAIMED:
        raise UserError(f"This host has over {MAX_CLAIMED} listings. Claim yours by their ids.")
    # An earlier snapshot's claim names the hotel that the listing's reviews are under.
    owners = offer_owners(market.organisation)
    for one in listings:
        name = hotel or owners.get(one.external_id) or _name_as_hotel(one)
        claim_for_hotel_named(name, market, one.external_id)
    return listings


def _name_as_hotel(listing: Listing) -> str:
    """With its id, as a host's listings often share a title."""
    return clean_name(f"{listing.name[: MAX_NAME // 2]} ({listing.external_id[: MAX_NAME // 4]})")


def _drop_own_hotel(listing: Listing) -> None:
    """The one that was made for it alone, once nothing is left in it."""
    made = Hotel.objects.of(listing.organisation).filter(name=_name_as_hotel(listing))
    for hotel in made.filter(review=None, listing=None, external_id=""):
        delete_hotel(hotel)


@transaction.atomic
def save_offer(offer: Listing, values: dict[str, Any]) -> None:
    """Enter a new offer, which has its market and hotel set, or edit an entered one."""
    offer.market.organisation.lock()
    if offer.pk and not offer.is_entered:
        raise UserError(
            "This listing comes from its market's file. Import a newer file to change it."
        ).about("listing")
    nights = [values.get(n, getattr(offer, n)) for n in ("minimum_nights", "maximum_nights")]
    check_nights(*nights)
    if offer.pk:
        offer.change({name: new for name, new in values.items() if getattr(offer, name) != new})
    else:
        offer.organisation, offer.is_entered = offer.market.organisation, True
        for name, value in {"external_id": f"own-{uuid.uuid4().hex[:10]}", **values}.items():
            setattr(offer, name, value)
        offer.save()
    if offer.market_id in market_versions(offer.organisation):
        score_soon(offer.organisation)


def check_nights(minimum: float | None, maximum: float | None) -> None:
    if minimum and maximum and minimum > maximum:
        raise UserError("The minimum nights are more than the maximum.").about("minimum_nights")


@transaction.atomic
def release_listing(listing: Listing) -> None:
    """An entered offer has no market to go back to, so it is deleted."""
    listing.organisation.lock()
    one = Listing.objects.filter(pk=listing.pk)
    one.filter(is_entered=True).delete()
    one.update(hotel=None)
    _drop_own_hotel(listing)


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
        others = offer.market.snapshot.exclude(pk=offer.pk)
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
