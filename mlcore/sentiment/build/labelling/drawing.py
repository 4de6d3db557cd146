"""Draws the rounds of sheets, and keeps the splits' text apart."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from mlcore.sentiment.build.labelling.codes import LabellingError
from mlcore.sentiment.build.labelling.passages import Passage, Taken
from mlcore.sentiment.build.labelling.sheets import read_sheets, write_sheets
from mlcore.sentiment.build.labelling.sources import SPLITS, Review, read_split
from mlcore.sentiment.build.labelling.stored import LabelledPassage, clauses_of, load_labelled
from mlcore.sentiment.build.labelling.strata import draw_strata
from mlcore.sentiment.build.labelling.uncertain import draw_uncertain
from mlcore.sentiment.build.marks import digest_of


def draw_first_round(data: Path, folder: Path) -> Iterator[str]:
    if read_sheets(folder, "*"):
        raise LabellingError(f"{folder} already holds sheets")
    taken = Taken()
    for split, reviews in _distinct_splits(data).items():
        rng = random.Random(split)
        yield from _write(folder, split, draw_strata(reviews, split, taken, rng), rng)


def draw_next_round(data: Path, folder: Path, labels: Path, quota: int) -> Iterator[str]:
    sheets = read_sheets(folder, "*")
    stored = {split: load_labelled(data, split, labels) for split in SPLITS}
    taken = Taken(passage for sheet in sheets for passage in sheet.passages)
    for split in SPLITS:
        for labelled in stored[split]:
            taken.add(_unlabelled(labelled))
    rng = random.Random(len(sheets))
    known = list(clauses_of(stored["train"]))
    passages = draw_uncertain(_distinct_splits(data)["train"], known, quota, taken, rng)
    yield from _write(folder, "train", passages, rng)


def _distinct_splits(data: Path) -> dict[str, list[Review]]:
    """Keep a text that several splits hold only in the first: test, then validation."""
    splits: dict[str, list[Review]] = {}
    seen: set[str] = set()
    for split in SPLITS:
        splits[split] = [review for review in read_split(data, split) if review.digest not in seen]
        seen.update(review.digest for review in splits[split])
    return splits


def _unlabelled(passage: LabelledPassage) -> Passage:
    spans = tuple(span for span, _ in passage.marks)
    texts = tuple(passage.text[start:end] for start, end in spans)
    digest = digest_of(passage.text)
    return Passage(digest, passage.source, passage.language, passage.stratum, spans, texts)


def _write(folder: Path, split: str, drawn: Iterable[Passage], rng: random.Random) -> Iterator[str]:
    passages = list(drawn)
    rng.shuffle(passages)  # Otherwise a clause's place would hint at its stratum.
    sheets = write_sheets(folder, split, passages)
    yield " ".join(f"{sheet.name} ({len(sheet.asked)})" for sheet in sheets)
    for field in ("language", "stratum"):
        counts = Counter(getattr(passage, field) for passage in passages for _ in passage.spans)
        yield f"{counts.total()} clauses: " + ", ".join(
            f"{name} {count}" for name, count in counts.most_common()
        )
