"""Reads our own model-labelled and synthetic data; docs/training.md gives its format."""

import gzip
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from mlcore.sentiment.datasets import Kinds
from mlcore.sentiment.results import ASPECTS
from mlcore.text.reading import BOXES, Reading
from mlcore.text.segments import Span

OWN_LABELS = Path(__file__).parent / "labels"

Marks = list[tuple[Span, Kinds]]
Clauses = list[tuple[str, Kinds]]

_ASPECT_OF = dict(zip("CMAFLRSV", ASPECTS, strict=True))
_POSITIVE = {"+": True, "-": False, "?": None}
_CLAUSE = re.compile(r"([^{}]+)\{([^{}]*)\}")


@dataclass(frozen=True)
class Example:
    reading: Reading
    positive: bool | None = None
    opinions: Marks = field(default_factory=list)  # Every opinion in these spans.
    strict_opinions: Marks = field(default_factory=list)  # Those that the public data labels.


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def read_marks(folder: Path) -> dict[str, list[Marks]]:
    """The labelled passages of each text, by its digest. The file holds none of the text."""
    passages = defaultdict(list)
    with gzip.open(folder / "model-labelled.tsv.gz", "rt", encoding="utf-8") as file:
        for line in file:
            digest, *cells = line.rstrip("\n").split("\t")
            marks = [cell.split(" ") for cell in cells]
            passages[digest].append([((int(a), int(b)), _kinds(codes)) for a, b, *codes in marks])
    return dict(passages)


def read_synthetic(file: Path) -> Iterator[Example]:
    for line in file.read_text("utf-8").splitlines():
        polarity, *cells = line.split("\t")
        clauses = [[(a, _kinds(b.split())) for a, b in _CLAUSE.findall(cell)] for cell in cells]
        parts = ("text",) if len(cells) == 1 else BOXES
        yield compose(dict(zip(parts, clauses, strict=True)), _POSITIVE[polarity])


def compose(parts: dict[str, Clauses], positive: bool | None) -> Example:
    """A review made of labelled clauses."""
    marks, offset = [], 0
    for clauses in parts.values():
        for text, kinds in clauses:
            marks.append(((offset, offset + len(text)), kinds))
            offset += len(text)
        offset += bool(clauses)
    texts = {name: "".join(text for text, _ in clauses) for name, clauses in parts.items()}
    return Example(Reading.of(texts), positive, marks)


def _kinds(codes: list[str]) -> Kinds:
    return frozenset(
        (_ASPECT_OF[code[0]], "positive" if _POSITIVE[code[1]] else "negative") for code in codes
    )
