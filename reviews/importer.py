from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string
from django.utils.translation import gettext_lazy as _

from hotelplatform.accounts.models import ApiKey, Organisation
from hotelplatform.hotels.models import Hotel
from hotelplatform.hotels.services import get_or_create_hotel
from hotelplatform.intake.dates import Date
from hotelplatform.intake.importer import Importer, as_new
from hotelplatform.intake.ledger import Ledger
from hotelplatform.intake.report import UNCHANGED, Report
from hotelplatform.intake.source import Record, settled
from hotelplatform.intake.table import Table
from reviews.erasing import delete_hotel, delete_reviews
from reviews.identity import identity_of
from reviews.intake import ReviewSource
from reviews.models import TEXT_FIELDS, Erased, Review
from reviews.row_numbers import refuse_row_numbers
from reviews.services import announce, score_soon, store_reviews

HOTELS_SHOWN = 10


class ReviewImporter(Importer):
    model, container = Review, Hotel
    target_label, target_help = _("Hotel"), _("--hotel: if the file does not name it.")

    def __init__(self, organisation: Organisation, target: str) -> None:
        super().__init__(organisation, target)
        self._hotels: dict[str, int] = {}
        self._sources: list[ReviewSource] = []

    def sources(self, tables: Sequence[Table], report: Report) -> list[ReviewSource]:
        owners = import_string(settings.OFFER_OWNERS)(self.organisation)
        several = len({table.part.place for table in tables} - {""}) > 1
        for table in tables:
            place = table.part.place
            hotel = (place or self.target) if several else (self.target or place)
            self._sources.append(ReviewSource(table, report, hotel, owners))
        settled(self._sources)
        named = [source.named_hotels for source in self._sources]
        if self.target and len({name for some in named for name in some}) > 1:
            for source in self._sources:
                source.keep_hotels_apart()
        for source in self._sources:
            refuse_row_numbers(self.organisation, source)
        return self._sources

    def store(self, records: list[Record], ledger: Ledger) -> list[str]:
        for name in dict.fromkeys(record.key[0] for record in records):
            if name not in self._hotels:
                hotel, is_new = get_or_create_hotel(self.organisation, name)
                self._hotels[name] = hotel.pk
                if is_new:
                    ledger.made(hotel)
        incoming = [(self._hotels[one.key[0]], one.key[1], one.values) for one in records]
        erased = Erased.objects.filter(hotel__in={hotel for hotel, *_ in incoming})
        if gone := set(erased.values_list("identity", flat=True)):
            incoming = [one for one in incoming if identity_of(*one[:2]) not in gone]
        left_out = [UNCHANGED] * (len(records) - len(incoming))
        return store_reviews(self.organisation, incoming, ledger) + left_out

    def restored(self, rows: Sequence[Review]) -> None:
        announce(self.organisation, Review.objects.filter(pk__in=[review.pk for review in rows]))

    def delete(self, ids: list[int]) -> None:
        delete_reviews(self.organisation, ids)

    def delete_container(self, container: Hotel) -> None:
        is_partners = container.external_id or ApiKey.objects.filter(hotels=container).exists()
        if not is_partners:
            delete_hotel(container)

    def shown(self, record: Record) -> dict[str, Any]:
        values = record.values
        date = values.get("date") and str(Date(values["date"], values["date_is_month"]))
        return {
            "Hotel": record.key[0],
            "Date": date,
            "Rating": values.get("rating") and f"{values['rating']:g}/{values['scale']}",
            **{name.capitalize(): values.get(name) for name in TEXT_FIELDS},
        }

    def summary(self) -> dict[str, str]:
        names = sorted({name for source in self._sources for name in source.hotels})
        known = set(Hotel.objects.of(self.organisation).values_list("name", flat=True))
        hotels = [name if name in known else as_new(name) for name in names[:HOTELS_SHOWN]]
        if more := names[HOTELS_SHOWN:]:
            hotels.append(_("and %(count)s more") % {"count": f"{len(more):,}"})
        scales = {source.scales_in_words for source in self._sources} - {""}
        return {"Ratings": "; ".join(sorted(scales)), "Hotels": ", ".join(hotels)}

    def score_soon(self) -> None:
        score_soon(self.organisation)
