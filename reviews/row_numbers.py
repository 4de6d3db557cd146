"""Catches an id column that only numbers the rows, before it overwrites last month's reviews."""

from contextlib import suppress
from itertools import islice

from hotelplatform.accounts.models import Organisation
from hotelplatform.hotels.models import Hotel
from hotelplatform.intake.opening import Unreadable
from hotelplatform.intake.source import Record
from mlcore.errors import UserError
from reviews.identity import identity_of
from reviews.intake import ReviewSource
from reviews.models import Review

EARLY_ROWS = 20


def refuse_row_numbers(organisation: Organisation, source: ReviewSource) -> None:
    table = source.table
    if "id" not in table or "id" in table.chosen:
        return
    early = _counting_records(source)
    hotels = Hotel.objects.of(organisation).filter(name__in=[one.key[0] for one in early])
    ids = dict(hotels.values_list("name", "pk"))
    new = {identity_of(ids.get(one.key[0], 0), one.key[1]): one.values for one in early}
    stored = list(Review.objects.of(organisation).filter(identity__in=new))
    # Two guests may both have edited their texts; hardly their dates too, and hardly three guests.
    telling = ("text",) if len(stored) > 2 else ("text", "date")
    if len(stored) > 1 and all(
        new[review.identity].get(name) not in (None, getattr(review, name))
        for review in stored
        for name in telling
    ):
        header = table.header_of("id")
        cause = (
            f"{header!r} seems to number the rows, and would overwrite other reviews. Ignore "
            f"it with --column id= or, if these are edits, confirm with --column id={header}."
        )
        raise Unreadable(table.part.name, UserError(cause), table)


def _counting_records(source: ReviewSource) -> list[Record]:
    """The first records, if their ids count up from 0 or 1."""
    rows = [row for row in islice(source.table.rows(), EARLY_ROWS) if row["id"]]
    ids, records = [row["id"] for row in rows], []
    if any(ids == list(map(str, range(first, first + len(ids)))) for first in (0, 1)):
        for row in rows:
            with suppress(UserError):
                records.append(source.parse(row))
    return records
