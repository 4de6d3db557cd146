"""Stores labels without their text, and loads them back with the text of a data folder.

A line of clauses-NAME.tsv.gz is one passage: the digest of its review, its source, language and
stratum, then a cell of "start end codes" for each clause.
"""

import gzip
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from mlcore.sentiment.build.labelling.codes import CODED_CLAUSE, LabellingError, Labels, parse_codes
from mlcore.sentiment.build.labelling.passages import Passage
from mlcore.sentiment.build.labelling.sheets import Answers, clause_ids
from mlcore.sentiment.build.labelling.sources import read_split
from mlcore.sentiment.build.marks import OWN_LABELS
from mlcore.text.markup import markup_blanked
from mlcore.text.segments import Span

_HARD_CASE = re.compile(rf"[a-z]{{2}}\t(?:{CODED_CLAUSE.pattern})+")


@dataclass(frozen=True)
class LabelledPassage:
    text: str  # The whole review. Nothing is known of it outside the marks.
    source: str
    language: str
    stratum: str
    marks: list[tuple[Span, Labels]]

    @property
    def is_urgent(self) -> bool:
        return any(labels.urgent for _, labels in self.marks)

    def excerpt(self) -> Self:
        """Return the passage without the rest of its review."""
        first, last = self.marks[0][0][0], self.marks[-1][0][1]
        marks = [((start - first, end - first), labels) for (start, end), labels in self.marks]
        return replace(self, text=markup_blanked(self.text[first:last]), marks=marks)


def store(labels: Path, name: str, passages: Iterable[Passage], answers: Answers) -> None:
    """Add the answered passages to the named set, in place of any earlier answers to them."""
    rows = {(row[0], row[4].split()[0]): row for row in _rows(labels, name)}
    for passage in passages:
        if all(clause in answers for clause in clause_ids(passage)):
            cells = [
                f"{start} {end} {answers[passage.digest, (start, end)]}"
                for start, end in passage.spans
            ]
            row = [passage.digest, passage.source, passage.language, passage.stratum, *cells]
            rows[passage.digest, str(passage.spans[0][0])] = row
    if rows:
        text = "".join("\t".join(row) + "\n" for row in sorted(rows.values()))
        _file(labels, name).write_bytes(gzip.compress(text.encode(), mtime=0))


def load_labelled(data: Path, name: str, labels: Path = OWN_LABELS) -> list[LabelledPassage]:
    """Load "train", "validation", "test", or one pass over the test set: "test.a" or "test.b"."""
    if not (rows := _rows(labels, name)):
        return []
    texts = {review.digest: review.text for review in read_split(data, name.split(".")[0])}
    if absent := {row[0] for row in rows} - texts.keys():
        raise LabellingError(f"{data} lacks {len(absent)} of the labelled reviews")
    passages = []
    for digest, source, language, stratum, *cells in rows:
        marks = [
            ((int(start), int(end)), found)
            for start, end, codes in (cell.split(" ", 2) for cell in cells)
            if (found := parse_codes(codes))
        ]
        if marks:
            passages.append(LabelledPassage(texts[digest], source, language, stratum, marks))
    return passages


def read_hard_cases(file: Path) -> list[LabelledPassage]:
    """Read a file of synthetic passages, or raise an error that lists every fault in it."""
    passages, faults = [], []
    for number, line in enumerate(file.read_text("utf-8").splitlines(), 1):
        try:
            if line.strip():
                passages.append(_hard_case(line.rstrip(), file.stem))
        except LabellingError as error:
            faults.append(f"{file.name}: line {number}: {error}")
    if faults:
        raise LabellingError("\n".join(faults))
    return passages


def clauses_of(passages: Iterable[LabelledPassage]) -> Iterator[tuple[str, Labels]]:
    for passage in passages:
        for (start, end), labels in passage.marks:
            yield passage.text[start:end], labels


def _hard_case(line: str, stratum: str) -> LabelledPassage:
    if not _HARD_CASE.fullmatch(line):
        raise LabellingError("write a language code, a tab, and clauses that each end in {codes}")
    language, clauses = line.split("\t", 1)
    text, marks = "", []
    for words, codes in CODED_CLAUSE.findall(clauses):
        if labels := parse_codes(codes.strip()):
            marks.append(((len(text), len(text) + len(words)), labels))
        text += words
    return LabelledPassage(text, "synthetic", language, stratum, marks)


def _file(labels: Path, name: str) -> Path:
    return labels / f"clauses-{name}.tsv.gz"


def _rows(labels: Path, name: str) -> list[list[str]]:
    if not (file := _file(labels, name)).exists():
        return []
    return [line.split("\t") for line in gzip.decompress(file.read_bytes()).decode().splitlines()]
