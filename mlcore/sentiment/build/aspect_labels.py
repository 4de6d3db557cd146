"""Reads the model-labelled and synthetic data that labels aspects only, not problems or topics."""

import gzip
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from mlcore.sentiment.build.labelling.codes import ASPECT_OF_LETTER, CODED_CLAUSE, POLARITY_OF_SIGN
from mlcore.sentiment.build.marks import Clauses, Example, Target, aspects_target, compose, sides_of
from mlcore.sentiment.outputs import COMPLAINT, OPINION, PLACE_OF, places_of
from mlcore.sentiment.results import NEGATIVE
from mlcore.text.reading import BOXES
from mlcore.text.segments import Span

Marks = list[tuple[Span, Target]]

_POSITIVE = {"+": True, "-": False, "?": None}


def read_marks(folder: Path) -> dict[str, list[Marks]]:
    """Return the labelled passages of each text, by its digest. The file holds none of the text."""
    passages = defaultdict(list)
    with gzip.open(folder / "model-labelled.tsv.gz", "rt", encoding="utf-8") as file:
        for line in file:
            digest, *cells = line.rstrip("\n").split("\t")
            marks = (cell.split(" ") for cell in cells)
            passages[digest].append(
                [((int(start), int(end)), _target(codes)) for start, end, *codes in marks]
            )
    return dict(passages)


def read_synthetic(file: Path) -> Iterator[Example]:
    """Read lines of a polarity sign and then either one text or a liked and a disliked box."""
    for line in file.read_text("utf-8").splitlines():
        sign, *cells = line.split("\t")
        parts: dict[str, Clauses] = {
            part: [
                (text, _target(codes.split(), knows_complaints=part in BOXES and sign == "+"))
                for text, codes in CODED_CLAUSE.findall(cell)
            ]
            for part, cell in zip(("text",) if len(cells) == 1 else BOXES, cells, strict=True)
        }
        yield compose(parts, _POSITIVE[sign])


def _target(codes: list[str], *, knows_complaints: bool = False) -> Target:
    opinions = frozenset((ASPECT_OF_LETTER[code[0]], POLARITY_OF_SIGN[code[1]]) for code in codes)
    target = aspects_target(opinions)
    if knows_complaints and NEGATIVE not in sides_of(target):
        # This teaches that "Nothing really" is no complaint, though it is in the disliked box.
        target = target.copy()
        target[1, [PLACE_OF[COMPLAINT], *places_of(OPINION, NEGATIVE)]] = 1
    return target
