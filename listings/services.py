"""Stores listings, and ties them to hotels."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import IO

from django.db import transaction
from django.db.models import Max

from hotelplatform.accounts.models import Organisation
from hotelplatform.hotels.models import Hotel
from hotelplatform.hotels.services import get_or_create_hotel
from hotelplatform.intake.report import CREATED, UNCHANGED, UPDATED, Report
from hotelplatform.intake.source import Record, apply_values
from hotelplatform.intake.table import Options
from hotelplatform.intake.values import required_name
from hotelplatform.runs.services import request_run
from listings.intake import MAX_LABEL, ListingSource
from listings.models import OFFER_FIELDS, ComparableChoice, Listing, Market, Ontology, Prediction
from listings.queries import market_versions
from mlcore.errors import UserError
from mlcore.graph.amenities import Amenity

MAX_CHOICES = 100


def import_listings(
    organisation: Organisation, market_name: str, name: str, file: IO[bytes], options: Options
) -> Report:
    """Import a file into a market, creating it. Does not train or score."""
    market_name = required_name(market_name, "market's name", MAX_LABEL)
    report = Report()
    for batch in ListingSource(name, file, options, report).batches():
        market, _ = Market.objects.get_or_create(organisation=organisation, name=market_name)
        report.counts.update(_store(market, batch))
    for market in Market.objects.of(organisation).filter(name=market_name):
        market.snapshot_date = market.listings.aggregate(latest=Max("scraped_on"))["latest"]
        market.save(update_fields=["snapshot_date"])
    return report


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
    listings = Listing.objects.of(hotel.organisation).filter(market=market)
    if not listings.filter(external_id=external_id).update(hotel=hotel):
        raise UserError(f"{market.name} has no listing with the id {external_id!r}.")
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


@transaction.atomic
def _store(market: Market, records: list[Record]) -> list[str]:
    market.organisation.lock()
    matching = market.listings.filter(external_id__in=[record.key[0] for record in records])
    stored = {listing.external_id: listing for listing in matching}
    outcomes, new = [], []
    for record in records:
        if (listing := stored.get(record.key[0])) is None:
            new.append(Listing(organisation=market.organisation, market=market, **record.values))
            outcomes.append(CREATED)
        elif changed := apply_values(listing, record.values):
            if not changed.isdisjoint(OFFER_FIELDS):
                Prediction.objects.filter(listing=listing).delete()
            listing.save(update_fields=changed)
            outcomes.append(UPDATED)
        else:
            outcomes.append(UNCHANGED)
    Listing.objects.bulk_create(new)
    return outcomes
