"""Bytes to numbered records: CSV, TSV or JSON Lines, plain or gzipped."""

import csv
import gzip
import io
import json
import math
import zlib
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

import charset_normalizer

from mlcore.errors import UserError

MAX_BYTES = 1_000_000_000
MAX_CELL_CHARACTERS = 1_000_000
MAX_BROKEN_QUOTES = 100
ENCODINGS = ["utf_8", "utf_16", "gb18030", "big5", "cp1252"]
OTHER_FORMATS = {
    b"PK\x03\x04": "an Excel or zip",
    b"\xd0\xcf\x11\xe0": "an Excel",
    b"%PDF": "a PDF",
}

csv.field_size_limit(MAX_CELL_CHARACTERS)


@dataclass(frozen=True)
class Text:
    """A file's content. It stays as bytes, which take a quarter of the memory."""

    content: bytes
    encoding: str

    def lines(self) -> Iterator[str]:
        reader = io.TextIOWrapper(io.BytesIO(self.content), self.encoding, newline="")
        try:
            yield reader.readline().removeprefix("\ufeff")
            yield from reader
        except UnicodeError:
            raise UserError(f"It is not {self.encoding} text. Name its --encoding.") from None


def read_text(file: IO[bytes], encoding: str | None) -> Text:
    content = _read_limited(file)
    if content.startswith(b"\x1f\x8b"):
        try:
            content = _read_limited(gzip.GzipFile(fileobj=io.BytesIO(content)))
        except (EOFError, OSError, zlib.error):
            raise UserError("The gzip archive is damaged or cut short.") from None
    if not content.strip():
        raise UserError("It is empty.")
    for signature, kind in OTHER_FORMATS.items():
        if content.startswith(signature):
            raise UserError(f"It is {kind} file. Save it as CSV.")
    if not encoding:
        # The library takes emoji and "★" for signs of a wrong guess, so its threshold is off,
        # and UTF-8 wins wherever it fits: other text is hardly ever valid UTF-8. Its default
        # five samples often miss the few bytes that tell Windows-1252 from GB18030.
        fitting = charset_normalizer.from_bytes(
            content,
            cp_isolation=ENCODINGS,
            steps=1000,
            threshold=math.inf,
            preemptive_behaviour=False,
        )
        best = min(fitting, key=lambda match: match.encoding != "utf_8", default=None)
        if best is None:
            raise UserError("It is not text in an encoding that we know. Name its --encoding.")
        encoding = best.encoding
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise UserError(f"{encoding!r} is not an encoding.") from None
    return Text(content, encoding)


def _read_limited(file: IO[bytes] | gzip.GzipFile) -> bytes:
    content = io.BytesIO()
    while block := file.read(1 << 20):
        content.write(block)
        if content.tell() > MAX_BYTES:
            raise UserError(f"It is over {MAX_BYTES // 10**6:,} MB unpacked. Split it.")
    return content.getvalue()


def csv_records(text: Text, separator: str) -> Iterator[tuple[int, list[str] | None]]:
    """Records, numbered as a spreadsheet would. None stands for one with broken quotes."""
    source = text.lines()
    again: deque[str] = deque()
    taken: list[str] = []

    def lines() -> Iterator[str]:
        while line := (again.popleft() if again else next(source, "")):
            taken.append(line)
            yield line

    number = broken = 0
    while True:
        try:
            for cells in csv.reader(lines(), delimiter=separator, strict=True):
                taken.clear()
                number += 1
                yield number, cells
            return
        except csv.Error:
            # An unclosed quote swallows the lines after it. Give those another reading.
            again.extendleft(reversed(taken[1:]))
            taken.clear()
            number += 1
            broken += 1
            if broken > MAX_BROKEN_QUOTES:
                raise UserError(
                    f"Over {MAX_BROKEN_QUOTES} rows have broken quotes, the last being row "
                    f"{number}. Save it again as CSV."
                ) from None
            yield number, None


def json_records(text: Text) -> Iterator[tuple[int, dict[str, str] | None]]:
    """Objects by line number, their values as text. None stands for a line that is no object."""
    for number, line in enumerate(text.lines(), start=1):
        if line.strip():
            try:
                record = {key: _as_text(value) for key, value in json.loads(line).items()}
            except (ValueError, AttributeError, RecursionError):
                yield number, None
            else:
                yield number, record


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        # JSON can spell half an emoji, which no database or tokenizer takes.
        return value.encode("utf-8", "replace").decode()
    return "" if value is None else json.dumps(value)
