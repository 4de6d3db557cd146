"""What the bundled model trains on, in each epoch."""

import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from mlcore.sentiment.build.labels import (
    Example,
    Marks,
    compose,
    digest_of,
    read_marks,
    read_synthetic,
)
from mlcore.sentiment.datasets import LANGUAGES, Sentence, read_rated, read_reviews, read_sentences
from mlcore.sentiment.own.splits import Labelled
from mlcore.sentiment.results import POLARITIES, is_positive
from mlcore.text.language import detect_language
from mlcore.text.reading import BOXES, Reading

BOXED_SHARE = 0.2
LONG_CHARACTERS = 400
# Recent negative reviews are few, and teach the brief wording that the older Chinese set lacks.
RECENT_REPEATS = 2


class TrainingData:
    def __init__(self, data: Path, labels: Path, rng: random.Random) -> None:
        self.rng = rng
        self.marks = read_marks(labels)
        brief, boxes, self.hard = (
            list(read_synthetic(labels / f"synthetic{kind}.tsv"))
            for kind in ("", "-boxes", "-hard")
        )
        self.synthetic = brief + boxes
        self.reviews = {language: read_reviews(data, language, "train") for language in LANGUAGES}
        self.rated = {language: read_rated(data, "train", language) for language in LANGUAGES}
        self.sentences = read_sentences(data, "train")

    def for_network(self, epoch: int) -> list[Example]:
        chinese, english = ([self._review(r) for r in self.reviews[one]] for one in LANGUAGES)
        marked = [example for example in chinese + english if example.opinions]
        # English has five times the tokens of Chinese, so an epoch takes half of it.
        english = [one for n, one in enumerate(english) if one.opinions or (n + epoch) % 2]
        translations = [
            one
            for n, one in enumerate(self.sentences)
            if one.language in LANGUAGES or (n + epoch) % 3 == 0
        ]
        return [
            *chinese,
            *english,
            *map(self._review, self._balanced("zh", RECENT_REPEATS)),
            *(e for _, text in self.rated["zh"] for e in self._excerpts(text, whole=True)),
            *(e for one in self.reviews["en"] for e in self._excerpts(one.text, whole=False)),
            *self._passages(translations),
            *map(_boxed, self.rng.sample(marked, round(len(marked) * BOXED_SHARE))),
            *self.synthetic * 2,
        ]

    def for_finishing(self) -> list[Example]:
        """Opinions take longer to learn than polarity, so most of these examples hold some."""
        mixed = self.for_network(0)
        kept = [one for one in mixed if one.opinions or self.rng.random() < _share_to_keep(one)]
        return kept + self.hard * 3

    def for_ngrams(self) -> list[Labelled]:
        brief = [
            Labelled(one.reading.words, one.positive, language)
            for one in self.synthetic + self.hard
            if one.positive is not None
            and (language := detect_language(one.reading.words)) in LANGUAGES
        ]
        rated = self._balanced("zh", RECENT_REPEATS) + self._balanced("en", 1)
        return self.reviews["zh"] + self.reviews["en"] + rated + brief

    def _balanced(self, language: str, repeats: int) -> list[Labelled]:
        reviews = [Labelled(t, is_positive(r, 5), language) for r, t in self.rated[language]]
        negative = [one for one in reviews if not one.positive] * repeats
        positive = [one for one in reviews if one.positive]
        return negative + self.rng.sample(positive, min(len(negative), len(positive)))

    def _whole_marks(self, text: str) -> Marks:
        passages = self.marks.get(digest_of(text), [])
        return next((one for one in passages if _extent(one) == (0, len(text))), [])

    def _review(self, review: Labelled) -> Example:
        return Example(Reading(review.text), review.positive, self._whole_marks(review.text))

    def _excerpts(self, text: str, *, whole: bool) -> Iterator[Example]:
        """The labelled passages that are all of the text, or else those that are part of it."""
        for marks in self.marks.get(digest_of(text), []):
            if (_extent(marks) == (0, len(text))) == whole:
                yield compose({"text": [(text[a:b], kinds) for (a, b), kinds in marks]}, None)

    def _passages(self, sentences: list[Sentence]) -> Iterator[Example]:
        """Join a few sentences of one review, since in use a sentence has neighbours."""
        by_review = defaultdict(list)
        for sentence in sentences:
            by_review[sentence.review, sentence.language].append(sentence)
        for remaining in by_review.values():
            while remaining:
                size = self.rng.choice((1, 1, 1, 1, 2, 3))
                yield self._passage(remaining[:size])
                remaining = remaining[size:]

    def _passage(self, sentences: list[Sentence]) -> Example:
        text, every, strict = "", [], []
        for sentence in sentences:
            words = sentence.text + " "
            if sentence.language == "zh":  # Guests join sentences with commas, or with spaces.
                words = sentence.text.rstrip("。") + self.rng.choice("。，， ")
            span = (len(text), len(text) + len(words))
            strict.append((span, sentence.kinds))
            every += [(span, kinds) for _, kinds in self._whole_marks(sentence.text)]
            text += words
        # The English reviews are all long, so one-sided passages teach the polarity of short ones.
        # Praise is five times as common as complaint; thinning it keeps the classes level.
        polarities = {polarity for _, kinds in strict + every for _, polarity in kinds}
        positive = None
        if polarities == {"negative"} and any(kinds for _, kinds in strict):
            positive = False
        elif polarities == {"positive"} and self.rng.random() < 0.2:
            positive = True
        return Example(Reading(text.rstrip()), positive, every, strict)


def _share_to_keep(example: Example) -> float:
    return 0.25 if len(example.reading.words) > LONG_CHARACTERS else 0.7


def _extent(marks: Marks) -> tuple[int, int]:
    return marks[0][0][0], marks[-1][0][1]


def _boxed(review: Example) -> Example:
    """The review as if written into boxes, which teaches how the two weigh against each other."""
    words = review.reading.words
    parts = {
        box: [(words[a:b], kinds) for (a, b), kinds in review.opinions if _all(kinds, polarity)]
        for box, polarity in zip(BOXES, POLARITIES, strict=True)
    }
    return compose(parts, review.positive)


def _all(kinds: frozenset[tuple[str, str]], polarity: str) -> bool:
    return {one for _, one in kinds} == {polarity}
