"""Imports a file of listings into a market, which it creates if need be."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Max, Q
from django.utils.translation import gettext_lazy as _

from hotelplatform.intake.columns.reader import Record, settled
from hotelplatform.intake.columns.report import CREATED, Report
from hotelplatform.intake.columns.table import Table
from hotelplatform.intake.imports.field_labels import FIELD_LABELS
from hotelplatform.intake.imports.importer import Importer, as_new
from hotelplatform.intake.imports.writer import ImportWriter
from listings.markets.reader import ListingReader
from listings.markets.services import score_soon
from listings.models import Listing, Market
from mlcore.errors import UserError
from mlcore.messages import Message, joined

SHOWN = ("name", "room_type", "neighbourhood", "price", "rating", "last_review")


class ListingImporter(Importer):
    model, container = Listing, Market
    deletable = Q(hotel=None)  # One's own offers outlast an undo.
    target_label, target_help = _("Market"), _("A new or an existing market's name.")

    def readers(self, tables: Sequence[Table], report: Report) -> list[ListingReader]:
        if not self.target:
            raise UserError("The market's name is missing.")
        self._readers = settled([ListingReader(table, report) for table in tables])
        return self._readers

    def store(self, records: list[Record], writer: ImportWriter) -> list[str]:
        market, is_new = Market.objects.get_or_create(
            organisation=self.organisation, name=self.target
        )
        if is_new:
            writer.made(market)
        matching = market.listings.filter(external_id__in=[record.key[0] for record in records])
        stored = {listing.external_id: listing for listing in matching}
        keys = {"organisation_id": self.organisation.pk, "market_id": market.pk}
        writer.insert(
            Listing, [keys | record.values for record in records if record.key[0] not in stored]
        )
        listed = {"is_entered": False}  # An entered offer with its id has reached the market.
        return [
            writer.update(stored[record.key[0]], record.values | listed)
            if record.key[0] in stored
            else CREATED
            for record in records
        ]

    def shown(self, record: Record) -> dict[str, Any]:
        cells = {"id": record.key[0], **{field: record.values.get(field) for field in SHOWN}}
        cells["amenities"] = len(record.values.get("amenities", ()))
        return {FIELD_LABELS[field]: cell for field, cell in cells.items()}

    def summary(self) -> dict[str, str]:
        is_known = Market.objects.of(self.organisation).filter(name=self.target).exists()
        scales = {
            Message("out of {scale}", scale=reader.scale)
            for reader in self._readers
            if "rating" in reader.table
        }
        return {
            Message("Ratings"): joined(sorted(scales), "; "),
            Message("Market"): self.target if is_known else as_new(self.target),
        }

    def finish(self) -> None:
        for market in Market.objects.of(self.organisation).filter(name=self.target):
            market.snapshot_date = market.listings.aggregate(latest=Max("scraped_on"))["latest"]
            market.save(update_fields=["snapshot_date"])

    def score_soon(self) -> None:
        score_soon(self.organisation)
