"""A file's lines, in its encoding."""

import codecs
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer

from hotelplatform.intake import limits
from mlcore.errors import UserError

ENCODINGS = ["utf_8", "utf_16", "gb18030", "big5", "cp1252"]
SAMPLE_BYTES = 1_000_000


@dataclass(frozen=True)
class Text:
    path: Path
    encoding: str

    def lines(self, longest: int) -> Iterator[str]:
        """A line of over `longest` characters comes cut, one character longer than that."""
        with self.path.open(encoding=self.encoding, newline="") as reader:
            try:
                yield reader.readline(longest + 1).removeprefix("\ufeff")
                while line := reader.readline(longest + 1):
                    yield line
            except UnicodeError:
                raise UserError(
                    f"Some of it is not {self.encoding} text. Mend it, or name its --encoding."
                ) from None

    def bounded_lines(self) -> Iterator[str]:
        for line in self.lines(limits.MAX_LINE_CHARACTERS):
            if len(line) > limits.MAX_LINE_CHARACTERS:
                raise UserError(f"A line has over {limits.MAX_LINE_CHARACTERS:,} characters.")
            yield line


def open_text(path: Path, encoding: str | None) -> Text:
    if not encoding:
        # The library takes emoji and "★" for signs of a wrong guess, so its threshold is off,
        # and UTF-8 wins wherever it fits: other text is hardly ever valid UTF-8. Its default
        # five samples often miss the few bytes that tell Windows-1252 from GB18030.
        fitting = charset_normalizer.from_bytes(
            sample := _sample(path),
            cp_isolation=ENCODINGS,
            steps=1000,
            threshold=math.inf,
            preemptive_behaviour=False,
        )
        best = min(fitting, key=lambda match: match.encoding != "utf_8", default=None)
        if best is None:
            raise UserError("It is not text in an encoding that we know. Name its --encoding.")
        # One cut character must stop the import, not garble all the rest.
        lines = sample.decode("utf-8", "replace").split("\n")
        is_utf8 = 2 * sum("\ufffd" not in line and not line.isascii() for line in lines) > len(
            lines
        )
        encoding = "utf_8" if is_utf8 and best.encoding != "utf_16" else best.encoding
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise UserError(f"{encoding!r} is not an encoding.") from None
    return Text(path, encoding)


def _sample(path: Path) -> bytes:
    """The first lines that are not plain ASCII: the others only dilute the evidence."""
    with path.open("rb") as file:
        start = file.read(SAMPLE_BYTES)
        if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or start[:99].count(0) > 9:
            return start  # Its lines do not end on a byte of their own.
        file.seek(0)
        sample = bytearray()
        while len(sample) < SAMPLE_BYTES and (
            line := file.readline(4 * limits.MAX_JSON_CHARACTERS)
        ):
            if not line.isascii():
                sample += line
    return bytes(sample) or b"ascii"
