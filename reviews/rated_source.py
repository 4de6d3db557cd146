"""What the readers of rated reviews share: the scale, which can differ by site within one file."""

from collections import Counter, defaultdict
from contextlib import suppress

from hotelplatform.intake.source import Columns, Source
from hotelplatform.intake.table import Row
from hotelplatform.intake.values import clean_name, is_blank, parse_decimal
from reviews.ratings import MAX_CHARACTERS, decide_scales, parse_rating

MAX_SITES = 20  # A column of more holds something else, such as addresses.


class RatedSource(Source):
    """A subclass surveys "rating" and calls `decide_scales`."""

    def surveyed(self, row: Row, field: str) -> str:
        if field != "rating" or not row[field]:
            return super().surveyed(row, field)
        scale = _stated_scale(row)
        rating = row["rating"][: MAX_CHARACTERS + 1]
        return f"{_site(row)}\n" + (f"0/{scale}" if scale else rating)

    def decide_scales(self, columns: Columns) -> None:
        ratings: dict[str, Counter[str]] = defaultdict(Counter)
        for value, count in columns["rating"].items():
            site, _, rating = value.partition("\n")
            ratings[site][rating] = count
        if len(ratings) > MAX_SITES:
            ratings = {"": sum(ratings.values(), Counter())}
        self.scales: dict[str, int | None] = {"": self.options.scale}
        if ratings and not self.options.scale:
            self.scales = decide_scales(
                ratings, self.table.header_of("rating"), self.table.shape.scale
            )
            if self.scales_in_words:
                self.note(f"Ratings are read as {self.scales_in_words}.")

    @property
    def scales_in_words(self) -> str:
        found = {site: scale for site, scale in self.scales.items() if scale}
        if len(set(found.values())) == 1:
            return f"out of {max(found.values())}"
        return ", ".join(
            f"out of {scale} for {site or 'the rest'}" for site, scale in found.items()
        )

    def scale_of(self, row: Row) -> int | None:
        return _stated_scale(row) or self.scales.get(_site(row), self.scales.get(""))

    def read_rating(self, row: Row) -> tuple[float, int] | None:
        return self.read(row, "rating", lambda cell: parse_rating(cell, self.scale_of(row)))


def _site(row: Row) -> str:
    return clean_name(site[:40]) if (site := row["source"]) else ""


def _stated_scale(row: Row) -> int | None:
    if (cell := row["scale"]) and not is_blank(cell):
        with suppress(ValueError):
            if (scale := parse_decimal(cell)).is_integer() and scale >= 2:
                return int(scale)
    return None
