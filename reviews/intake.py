"""What a file of reviews looks like, and what each row must have."""

from collections import Counter
from collections.abc import Mapping
from typing import IO, Any

from hotelplatform.hotels.models import MAX_NAME
from hotelplatform.intake.report import Report
from hotelplatform.intake.source import Record, Source
from hotelplatform.intake.table import Options, Row, Table
from hotelplatform.intake.values import (
    clean_id,
    clean_name,
    clean_text,
    is_blank,
    is_rounded_id,
    limited,
    required_name,
    whole_id,
)
from mlcore.errors import UserError
from mlcore.text.reading import BOXES
from reviews.identity import key_by_content, key_by_id
from reviews.models import MAX_LABEL, MAX_TEXT, TEXT_FIELDS
from reviews.ratings import decide_scale, parse_rating

# Letter case, spaces and punctuation in a header make no difference.
HEADERS = {
    "hotel": ("hotel", "hotel name", "property", "property name", "酒店", "酒店名称"),
    "listing": ("listing id", "房源id"),
    "id": ("id", "review id", "评论id", "点评id"),
    "date": ("date", "review date", "reviews date", "日期", "评论日期", "评论时间", "点评日期"),
    "stay_date": ("stay date", "date of stay", "入住日期", "入住时间"),
    "source": ("source", "platform", "来源", "平台"),
    "title": ("title", "review title", "reviews title", "title review", "标题"),
    "text": (
        *("text", "review", "review text", "reviews text", "comment", "comments", "content"),
        *("评论", "评论内容", "点评", "点评内容", "评价", "评价内容", "内容"),
    ),
    "liked": ("liked", "positive review", "pos review", "pros", "优点"),
    "disliked": ("disliked", "negative review", "neg review", "cons", "缺点"),
    "rating": (
        *("rating", "score", "stars", "star rating", "overall rating", "reviews rating"),
        *("review score", "reviewer score", "评分", "总评分"),
    ),
}


def require_text_column(table: Table) -> None:
    if not any(field in table for field in ("text", *BOXES)):
        raise table.lacks("column of review text", "Name it with --column text=HEADER.")


def scale_of(source: Source, ratings: Counter[str]) -> int | None:
    if source.options.scale or "rating" not in source.table:
        return source.options.scale
    if scale := decide_scale(ratings, source.table.header_of("rating")):
        source.note(f"Ratings are read as out of {scale}.")
    return scale


def _listing_id(value: str) -> str:
    if is_rounded_id(value) or len(value) > MAX_LABEL:
        raise ValueError(value)
    return clean_id(value)


class ReviewSource(Source):
    headers = HEADERS
    date_fields = ("date", "stay_date")
    surveyed_fields = ("hotel", "listing", "rating")

    def __init__(
        self,
        name: str,
        file: IO[bytes],
        options: Options,
        report: Report,
        hotel: str,
        owners: Mapping[str, str],
    ) -> None:
        """`owners` gives the hotel of each of the organisation's own offers."""
        self._hotel, self._owners = hotel, owners
        self._look_alikes: Counter[tuple[str, str]] = Counter()
        super().__init__(name, file, options, report)

    def check_header(self) -> None:
        require_text_column(self.table)
        self._by_listing = "hotel" not in self.table and not self._hotel
        if self._by_listing and "listing" not in self.table:
            raise self.table.lacks(
                "hotel column", "Name the hotel with --hotel, or use --column hotel=HEADER."
            )

    def decide(self, columns: dict[str, Counter[str]]) -> None:
        if self._by_listing and self._owners.keys().isdisjoint(map(clean_id, columns["listing"])):
            raise UserError(
                "None of its listings is an offer of yours. Claim them first with `claim_listing`, "
                "or name one hotel for them all with --hotel."
            )
        self._several_hotels = len(set(map(clean_name, columns["hotel"]))) > 1
        if self._hotel and self._several_hotels:
            self.note(f"It names several hotels, so only rows with none go to {self._hotel}.")
        for field in ("date", "rating"):
            if field not in self.table:
                self.note(f"No {field} column. If there is one, use --column {field}=HEADER.")
        self._scale = scale_of(self, columns["rating"])

    def parse(self, row: Row) -> Record:
        hotel = (
            (row["hotel"] or self._hotel) if self._several_hotels else (self._hotel or row["hotel"])
        )
        listing = "" if is_blank(row["listing"]) else clean_id(row["listing"])
        if not hotel and listing:
            hotel = self._owners.get(whole_id(listing, MAX_LABEL), "")
            if not hotel:
                raise UserError(f"Listing {listing} is not an offer of yours.")
        values: dict[str, Any] = {"hotel": required_name(hotel, "hotel's name", MAX_NAME)}
        if self.read(row, "listing", _listing_id):
            values["listing"] = listing
        if any(clean_text(row[field]) for field in TEXT_FIELDS):  # Else a stored text stays.
            for field in filter(self.table.__contains__, TEXT_FIELDS):
                values[field] = limited(clean_text(row[field]), field, MAX_TEXT)
        if rating := self.read(row, "rating", lambda value: parse_rating(value, self._scale)):
            values["rating"], values["scale"] = rating
        for field in self.date_fields:
            if date := self.read_date(row, field):
                values[field], values[f"{field}_is_month"] = date.day, date.is_month
        if not any(values.get(field) for field in (*TEXT_FIELDS, "rating")):
            raise UserError("It has neither text nor a rating.")
        if source := clean_name(row["source"]):
            values["source"] = limited(source, "source", MAX_LABEL)

        if is_blank(row["id"]):
            # Two guests can write the same words on one day, so look-alikes are numbered.
            content = key_by_content(values)
            self._look_alikes[values["hotel"], content] += 1
            key = f"{content}:{self._look_alikes[values['hotel'], content]}"
        else:
            values["external_id"] = whole_id(row["id"], MAX_LABEL)
            key = key_by_id(source, values["external_id"])
        return Record((values.pop("hotel"), key), values)
