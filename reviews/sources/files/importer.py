"""Imports reviews from files: finds or creates their hotels, and stores them in batches."""

from collections import ChainMap
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.utils.translation import gettext_lazy as _

from hotelplatform.accounts.models import ApiKey, Invitation, Member, Organisation
from hotelplatform.common.searching import equals
from hotelplatform.hotels.creating import create_hotels
from hotelplatform.hotels.models import Hotel
from hotelplatform.hotels.names import name_key
from hotelplatform.hotels.queries import hotel_ids, name_keys_deleted_since
from hotelplatform.intake.cells.dates import Date
from hotelplatform.intake.columns.reader import Reader, Record, settled
from hotelplatform.intake.columns.report import REJECTED, UNCHANGED, Report
from hotelplatform.intake.columns.table import Row, Table, digest_of
from hotelplatform.intake.imports.field_labels import FIELD_LABELS
from hotelplatform.intake.imports.importer import Importer, as_new
from hotelplatform.intake.imports.writer import ImportWriter
from hotelplatform.intake.models import ColumnChoice, Import
from mlcore.errors import UserError
from mlcore.messages import Message, joined
from reviews.changes import announce, score_soon
from reviews.hooks import LISTING_OWNERS
from reviews.models import TEXT_FIELDS, Review
from reviews.sources.files.reader import ReviewReader
from reviews.storing.erasing import delete_reviews, remove_hotel
from reviews.storing.gate import DELETED, store_reviews
from reviews.storing.import_traces import forget_hotel
from reviews.storing.matching import Incoming, Matcher, Origin

HOTELS_SHOWN = 10
HOTELS_COMPARED = 200


class ReviewImporter(Importer):
    model, container = Review, Hotel
    container_field = "hotel"
    label, heading = _("Reviews"), _("Import reviews")
    target_label, target_help = _("Hotel"), _("Needed only if the file does not name it.")

    def __init__(self, organisation: Organisation, target: str) -> None:
        super().__init__(organisation, target)
        self._has_lost_hotel = False
        self._readers: list[ReviewReader] = []

    def readers(self, tables: Sequence[Table], report: Report) -> list[ReviewReader]:
        owners = ChainMap(*(hook(self.organisation) for hook in LISTING_OWNERS.values()))
        several = len({table.part.place for table in tables} - {""}) > 1
        for table in tables:
            place = table.part.place
            hotel = (place or self.target) if several else (self.target or place)
            reader = ReviewReader(table, report, hotel, owners, self._stored_scale)
            reader.refuses_other_hotels = self.keeps_to_target
            self._readers.append(reader)
        settled(self._readers)
        named = [reader.named_hotels for reader in self._readers]
        names_several = len({name for names in named for name in names}) > 1
        if self.keeps_to_target and (several or names_several):
            raise UserError("This file names several hotels. Upload a file for each of yours.")
        if self.target and names_several:
            for reader in self._readers:
                reader.keep_hotels_apart()
        return self._readers

    def _stored_scale(self, names: set[str], site: str) -> int | None:
        """Return the scale of these hotels' reviews from a site, if they all have the same."""
        hotels = hotel_ids(self.organisation, sorted(names)[:HOTELS_COMPARED]).values()
        rated = Review.objects.filter(equals("source", site), hotel__in=hotels, scale__isnull=False)
        scales = list(rated.values_list("scale", flat=True).distinct()[:2])
        return scales[0] if len(scales) == 1 else None

    def begin(self, file_import: Import, reader: Reader) -> None:
        assert isinstance(reader, ReviewReader)
        self._file_import, self._reader, self._matcher = file_import, reader, Matcher(Origin.FILE)
        if "rating" in reader.table:  # A later file under this header has the same scale.
            ColumnChoice.objects.get_or_create(
                organisation=self.organisation,
                kind=file_import.kind,
                header=digest_of([reader.table.header_of("rating")]),
                defaults={"columns": {}, "last_import": file_import},
            )

    def store(self, records: list[Record], writer: ImportWriter) -> list[str]:
        incoming = self._with_hotels(records, writer)
        had_ids = not self._matcher.ids_number_rows
        stored = store_reviews(self.organisation, incoming, self._matcher, writer)
        if had_ids and self._matcher.ids_number_rows:
            self._reader.note(
                Message("Its ids only number its rows, so reviews are matched by content.")
            )
        outcomes = [UNCHANGED if outcome == DELETED else outcome for _, outcome in stored]
        return outcomes + [REJECTED] * (len(records) - len(incoming))

    def recall(self, records: list[Record]) -> None:
        self._matcher.match(self._with_hotels(records, None))

    def _with_hotels(self, records: list[Record], writer: ImportWriter | None) -> list[Incoming]:
        """Look the hotels up for each batch, as one may be renamed, merged or deleted meanwhile."""
        names = list(dict.fromkeys(record.key[0] for record in records))
        deleted = name_keys_deleted_since(self.organisation, self._file_import.started_at)
        kept = [name for name in names if not deleted or name_key(name) not in deleted]
        if kept != names and not self._has_lost_hotel:
            self._has_lost_hotel = True
            self._reader.note(
                Message("A hotel was deleted during the import, so its rows are left out.")
            )
        ids = hotel_ids(self.organisation, kept)
        if writer and (new := [name for name in kept if name not in ids]):
            for hotel in create_hotels(self.organisation, new):
                writer.made(hotel)
            ids |= hotel_ids(self.organisation, new)
        return [(ids[record.key[0]], record.values) for record in records if record.key[0] in ids]

    def rejected_cells(self, row: Row) -> dict[str, str]:
        with suppress(UserError):
            return row.cells | {"hotel": self._reader.hotel_of(row)}
        return row.cells

    def completed(self, file_import: Import) -> None:
        if deleted := name_keys_deleted_since(self.organisation, file_import.started_at):
            forget_hotel(file_import, deleted)

    def restored(self, rows: Sequence[Review]) -> None:
        announce(self.organisation, Review.objects.filter(pk__in=[review.pk for review in rows]))

    def delete(self, ids: list[int]) -> None:
        delete_reviews(self.organisation, ids)

    def delete_container(self, container: Hotel) -> None:
        holders = (model.objects.filter(hotels=container) for model in (ApiKey, Member, Invitation))
        if not (container.external_id or any(rows.exists() for rows in holders)):
            remove_hotel(container)

    def shown(self, record: Record) -> dict[str, Any]:
        values = record.values
        date = values.get("date") and str(Date(values["date"], values["date_is_month"]))
        rating = f"{values['rating']:g}/{values['scale']}" if "rating" in values else None
        cells = {"hotel": record.key[0], "date": date, "rating": rating}
        cells |= {field: values.get(field) for field in TEXT_FIELDS}
        return {FIELD_LABELS[field]: cell for field, cell in cells.items()}

    def summary(self) -> dict[str, str]:
        names = sorted({name for reader in self._readers for name in reader.hotels})
        known = hotel_ids(self.organisation, names[:HOTELS_SHOWN])
        hotels = [name if name in known else as_new(name) for name in names[:HOTELS_SHOWN]]
        if more := names[HOTELS_SHOWN:]:
            hotels.append(_("and %(count)s more") % {"count": f"{len(more):,}"})
        scales = {reader.scales_in_words for reader in self._readers} - {""}
        return {
            Message("Ratings"): joined(sorted(scales), "; "),
            Message("Hotels"): ", ".join(hotels),
        }

    def score_soon(self) -> None:
        score_soon(self.organisation)
