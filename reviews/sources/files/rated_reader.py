"""Decides the scale of a file's ratings, which can differ by site, and reads each rating."""

from collections import Counter, defaultdict
from contextlib import suppress
from functools import cache

from hotelplatform.common.cleaning import clean_name
from hotelplatform.intake.cells.ratings import MAX_CHARACTERS, scale_in_header, scale_of_site
from hotelplatform.intake.cells.values import is_blank, parse_decimal
from hotelplatform.intake.columns.reader import Columns, Reader
from hotelplatform.intake.columns.table import Row
from mlcore.messages import Message, joined
from reviews.sources.files.ratings import decide_scales, parse_rating

MAX_SITES = 20  # A column of more holds something else, such as addresses.


class RatedReader(Reader):
    """Reads ratings. A subclass lists "rating" as inspected, and calls `decide_scales`."""

    def inspected(self, row: Row, field: str) -> str:
        if field != "rating" or not row[field]:
            return super().inspected(row, field)
        scale, cell = _stated_scale(row), row[field]
        return f"{_site(row)}\n" + (f"0/{scale}" if scale else cell[: MAX_CHARACTERS + 1])

    def earlier_scale(self, site: str) -> int | None:
        """Return the scale that earlier imports of the same kind had."""
        return None

    def decide_scales(self, columns: Columns) -> None:
        ratings: dict[str, Counter[str]] = defaultdict(Counter)
        for value, count in columns["rating"].items():
            site, _, rating = value.partition("\n")
            ratings[site][rating] = count
        if len(ratings) > MAX_SITES:
            ratings = {"": sum(ratings.values(), Counter())}
        self.scales: dict[str, int | None] = {"": self.options.scale}
        if ratings and not self.options.scale:
            known = self.table.export_format.scale or scale_in_header(self.table.label_of("rating"))
            header = self.table.header_of("rating")
            self.scales = decide_scales(ratings, header, known, cache(self.earlier_scale))
            if self.scales_in_words:
                self.note(Message("Ratings are read as {scales}.", scales=self.scales_in_words))

    @property
    def scales_in_words(self) -> str:
        found = {site: scale for site, scale in self.scales.items() if scale}
        if len(set(found.values())) == 1:
            return Message("out of {scale}", scale=max(found.values()))
        parts = (
            Message("out of {scale} for {site}", scale=scale, site=site or Message("the rest"))
            for site, scale in found.items()
        )
        return joined(parts, ", ")

    def scale_of(self, row: Row) -> int | None:
        return _stated_scale(row) or self.scales.get(_site(row), self.scales.get(""))

    def read_rating(self, row: Row) -> tuple[float, int] | None:
        return self.read(row, "rating", lambda cell: self._parse_rating(row, cell))

    def _parse_rating(self, row: Row, cell: str) -> tuple[float, int] | None:
        scale, export_format = self.scale_of(row), self.table.export_format
        if rating := parse_rating(cell, scale):
            return rating
        # A survey's scale of 10 or more starts at 0. A review site's starts at 1.
        is_survey = not (export_format.name or scale_of_site(_site(row))) and (scale or 0) >= 10
        return parse_rating(
            cell, scale, counts_zero=bool(scale) and (is_survey or export_format.is_ours)
        )


def _site(row: Row) -> str:
    return clean_name(site.strip()[:40]) if (site := row.cells.get("source")) else ""


def _stated_scale(row: Row) -> int | None:
    if "scale" in row.cells and (cell := row["scale"]) and not is_blank(cell):
        with suppress(ValueError):
            if (scale := parse_decimal(cell)).is_integer() and scale >= 2:
                return int(scale)
    return None
