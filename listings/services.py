"""Stores listings, and ties them to hotels."""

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
from listings.intake import ListingSource
from listings.models import MAX_LABEL, OFFER_FIELDS, Listing, Market, Prediction
from mlcore.errors import UserError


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


def claim_listing(hotel: Hotel, market: Market, external_id: str) -> None:
    """Tie a market's listing to a hotel, as its own offer."""
    listings = Listing.objects.of(hotel.organisation).filter(market=market)
    if not listings.filter(external_id=external_id).update(hotel=hotel):
        raise UserError(f"{market.name} has no listing with the id {external_id!r}.")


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
