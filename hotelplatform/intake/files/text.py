"""Detects a file's encoding, and reads its lines in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import chardet

from hotelplatform.intake.files import limits
from mlcore.errors import UserError

ENCODINGS = (
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be"),
    *("gb18030", "big5", "cp932", "cp949"),
    *("cp1250", "cp1251", "cp1252", "cp1254", "cp1256"),
)
SAMPLE_BYTES = 200_000  # As much as chardet reads.


@dataclass(frozen=True)
class Text:
    path: Path
    encoding: str

    def lines(self, longest: int) -> Iterator[str]:
        """Yield the lines. One of over `longest` characters is cut to one more than that."""
        with self.path.open(encoding=self.encoding, newline="") as reader:
            try:
                yield reader.readline(longest + 1).removeprefix("\ufeff")
                while line := reader.readline(longest + 1):
                    yield line
            except UnicodeError:
                raise _undecodable(self.encoding) from None

    def bounded_lines(self) -> Iterator[str]:
        for line in self.lines(limits.MAX_LINE_CHARACTERS):
            if len(line) > limits.MAX_LINE_CHARACTERS:
                raise UserError(
                    "A line has over {limit:,} characters.", limit=limits.MAX_LINE_CHARACTERS
                )
            yield line


def open_text(path: Path, encoding: str | None) -> Text:
    if not encoding:
        sample = _sample(path)
        detected = chardet.detect(sample, include_encodings=ENCODINGS, compat_names=False)
        if not detected["encoding"]:
            raise UserError(
                "It is not text in an encoding that we know. Name its encoding with {option}.",
                option="--encoding",
            )
        encoding = detected["encoding"].replace("-", "_")
        if "utf" not in encoding:
            _refuse_damaged_utf8(sample)
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise UserError("{encoding!r} is not an encoding.", encoding=encoding) from None
    return Text(path, encoding)


def _sample(path: Path) -> bytes:
    """Return the first lines that are not plain ASCII, as the others dilute the evidence."""
    with path.open("rb") as file:
        if (start := file.read(SAMPLE_BYTES))[:99].count(0) > 9:
            return start  # UTF-16's lines do not end on a byte of their own.
        file.seek(0)
        sample = bytearray()
        while len(sample) < SAMPLE_BYTES and (
            line := file.readline(4 * limits.MAX_JSON_CHARACTERS)
        ):
            if not line.isascii():
                sample += line
    return bytes(sample)


def _refuse_damaged_utf8(sample: bytes) -> None:
    """Stop at UTF-8 with a cut character, which another encoding would garble throughout."""
    lines = sample.decode("utf-8", "replace").split("\n")
    if 2 * sum("\ufffd" not in line and not line.isascii() for line in lines) > len(lines):
        raise _undecodable("utf_8")


def _undecodable(encoding: str) -> UserError:
    return UserError(
        "Some of it is not {encoding} text. Mend it, or name its encoding with {option}.",
        encoding=encoding,
        option="--encoding",
    )
