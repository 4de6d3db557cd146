"""Collects labelled reviews to train on, from a file or from the organisation's own."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from itertools import chain
from typing import IO

from hotelplatform.accounts.models import Organisation
from hotelplatform.common.cleaning import clean_text, limited
from hotelplatform.intake.cells.values import is_blank
from hotelplatform.intake.columns.opening import open_tables
from hotelplatform.intake.columns.options import Options
from hotelplatform.intake.columns.reader import Record, settled
from hotelplatform.intake.columns.report import Report
from hotelplatform.intake.columns.table import Row
from mlcore.errors import UserError
from mlcore.messages import Message
from mlcore.sentiment.own.splits import Labelled, Splits, split_reviews
from mlcore.sentiment.results import is_positive
from mlcore.text.language import detect_language
from mlcore.text.reading import Reading
from reviews.models import MAX_TEXT, TEXT_FIELDS, Review
from reviews.results.corrections import FINDINGS_CORRECTED
from reviews.results.queries import handling_of
from reviews.sources.files.rated_reader import RatedReader
from reviews.sources.files.reader import LAYOUT

LABELLED = LAYOUT.only(
    (*TEXT_FIELDS, "rating", "scale", "source"),
    label=("label", "sentiment", "polarity", "标签", "情感"),
)
LABEL_WORDS = {
    **dict.fromkeys(("positive", "pos", "1", "1.0", "true", "好评", "正面", "积极"), True),
    **dict.fromkeys(
        ("negative", "neg", "0", "0.0", "-1", "-1.0", "false", "差评", "负面", "消极"), False
    ),
}


@dataclass
class Corpus:
    source: str
    labelled: list[Labelled] = field(default_factory=list)
    unlabelled: list[str] = field(default_factory=list)

    def add(
        self,
        reading: Reading,
        positive: bool | None,
        language: str = "",
        is_corrected: bool = False,
    ) -> None:
        if not reading.words.strip():
            return
        if positive is None:
            self.unlabelled.append(reading.cued)
        else:
            language = language or detect_language(reading.words)
            self.labelled.append(
                Labelled(reading.words, positive, language, reading.boxes, is_corrected)
            )


def stored_corpus(organisation: Organisation) -> Corpus:
    corpus = Corpus(Message("the organisation's reviews"))
    reviews = Review.objects.of(organisation).exclude(language="").select_related("handling")
    for review in reviews.order_by("pk").iterator():
        positive = None
        if label := handling_of(review).label:
            positive = label == "positive"
        elif review.rating is not None and review.scale:
            positive = is_positive(review.rating, review.scale)
        corpus.add(review.reading, positive, review.language, is_corrected=bool(label))
    return corpus


def stored_splits(organisation: Organisation, corpus: Corpus) -> Splits:
    """Split the reviews. If they are too few, corrected findings alone are worth a training."""
    try:
        return split_reviews(corpus.labelled)
    except UserError:
        if Review.objects.of(organisation).filter(FINDINGS_CORRECTED).exists():
            return Splits([], [], [])
        raise


def file_corpus(name: str, file: IO[bytes], options: Options, report: Report) -> Corpus:
    corpus = Corpus(name)
    with open_tables([(name, file)], LABELLED, options, report) as tables:
        for reader in settled([LabelledReader(table, report) for table in tables]):
            for record in chain.from_iterable(reader.batches()):
                corpus.add(**record.values)
    return corpus


class LabelledReader(RatedReader):
    date_fields = ()
    inspected_fields = ("label", "rating")

    def check_header(self) -> None:
        if "label" not in self.table and "rating" not in self.table:
            raise self.table.lacks(
                "label or rating", Message("Name one with --column label=HEADER or rating=HEADER.")
            )

    def decide(self, columns: dict[str, Counter[str]]) -> None:
        labels = set(map(_plain, columns["label"]))
        self._by_label = "label" in self.table and "rating" not in self.options.columns
        # In our own export, the label is only the model's opinion.
        self._by_label &= not self.table.export_format.is_ours
        if self._by_label and "rating" in self.table and labels.isdisjoint(LABEL_WORDS):
            self.note(
                Message(
                    "{header!r} holds no labels, so ratings are used.",
                    header=self.table.header_of("label"),
                )
            )
            self._by_label = False
        if not self._by_label:
            self.decide_scales(columns)
            return
        # Among stars, 1 is the worst, and between -1 and 1, 0 is neutral.
        numbers = {
            re.sub(r"\.0$", "", label) for label in labels if label.lstrip("-")[:1].isdigit()
        }
        if not (numbers <= {"0", "1"} or numbers <= {"-1", "1"}):
            header = self.table.header_of("label")
            raise UserError(
                "{header!r} holds {numbers}, but a label is positive or negative, or 1 or 0. If "
                "these are ratings, use --column rating={header}.",
                header=header,
                numbers=", ".join(sorted(numbers)[:5])[:40],
            )

    def parse(self, row: Row) -> Record:
        parts = {name: limited(clean_text(row[name]), name, MAX_TEXT) for name in TEXT_FIELDS}
        positive = None
        if not self._by_label:
            if rating := self.read_rating(row):
                positive = is_positive(*rating)
        elif not is_blank(row["label"]):
            positive = LABEL_WORDS.get(_plain(row["label"]))
            if positive is None:
                raise UserError(
                    "Its label {label!r} is neither positive nor negative.", label=row["label"][:40]
                )
        return Record((str(row.number),), {"reading": Reading.of(parts), "positive": positive})


def _plain(label: str) -> str:
    return unicodedata.normalize("NFKC", label[:40]).lower()
