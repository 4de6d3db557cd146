"""Loads formats.toml: what each kind of file calls its fields, and the exports that we know."""

import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Self

from hotelplatform.intake.files.cues import header_key

RANKS = {"!": 2, "?": 0}
USUAL_RANK = 1


@dataclass(frozen=True)
class ExportFormat:
    """Describes a site's export that we know. formats.toml explains the attributes."""

    name: str = ""
    signature: Sequence[str] = ()
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    patterns: Mapping[str, str] = field(default_factory=dict)
    source: str = ""
    scale: int | None = None
    date_order: str | None = None
    encoding: str | None = None
    is_ours: bool = False


@dataclass(frozen=True)
class Layout:
    """Says which fields one kind of record has, such as a review, and what files call them."""

    headers: Mapping[str, Sequence[str]]
    essential: Sequence[str]  # A table of this kind has one of these fields.
    lists: Sequence[str]  # Fields that hold several values.
    export_formats: Sequence[ExportFormat]
    reads_values: bool = False  # Its columns are chosen by their values as well as their names.

    def only(self, fields: Collection[str], **more: Sequence[str]) -> Self:
        return replace(self, headers={name: self.headers[name] for name in fields} | more)

    def export_format_of(self, keys: Collection[str]) -> ExportFormat:
        fits = (
            known
            for known in self.export_formats
            if all(header_key(header) in keys for header in known.signature)
        )
        return next(fits, ExportFormat())

    @cached_property
    def usual(self) -> dict[str, tuple[str, int]]:
        """Return each usual header's field and rank, by the header's key."""
        return {
            header_key(header): (name, RANKS.get(header[0], USUAL_RANK))
            for name, headers in self.headers.items()
            for header in headers
        }


@cache
def layout_of(kind: str) -> Layout:
    data = tomllib.loads(Path(__file__).with_name("formats.toml").read_text("utf-8"))[kind]
    export_formats = [ExportFormat(**known) for known in data["export_formats"]]
    lists, reads_values = data.get("lists", ()), data.get("reads_values", False)
    return Layout(data["headers"], data["essential"], lists, export_formats, reads_values)
