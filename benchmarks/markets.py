"""Reads listings files with the product's own reader, and no database."""

from dataclasses import fields
from pathlib import Path

from hotelplatform.intake.columns.opening import open_tables
from hotelplatform.intake.columns.options import Options
from hotelplatform.intake.columns.reader import settled
from hotelplatform.intake.columns.report import Report
from listings.markets.reader import LAYOUT, ListingReader
from mlcore.graph.offer import Offer
from mlcore.graph.outcome import Outcome


def read_market(data: Path, name: str) -> tuple[list[Offer], list[Outcome]]:
    with (
        (data / "listings" / f"{name}.csv.gz").open("rb") as file,
        open_tables([(name, file)], LAYOUT, Options(), Report()) as [table],
    ):
        [reader] = settled([ListingReader(table, Report())])
        rows = [record.values for batch in reader.batches() for record in batch]
    rows.sort(key=lambda row: row["external_id"])
    return tuple(
        [kind(**{f.name: row[f.name] for f in fields(kind) if f.name in row}) for row in rows]
        for kind in (Offer, Outcome)
    )
