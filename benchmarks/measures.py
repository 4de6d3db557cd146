"""Defines each row of the table that sentiment.py prints."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import balanced_accuracy_score

from mlcore.sentiment.build.labelling.stored import LabelledPassage, load_labelled
from mlcore.sentiment.datasets import (
    ASPECT_SETS,
    LANGUAGES,
    SITES,
    read_boxes,
    read_opinions,
    read_rated,
    read_reviews,
    read_sentences,
)
from mlcore.sentiment.prior import DEFAULT_PRIOR, label_of
from mlcore.sentiment.results import NEGATIVE, OVERALL, POLARITIES, Analysis, is_positive
from mlcore.sentiment.taxonomy import OTHER_PROBLEM
from mlcore.statistics.intervals import wilson
from mlcore.text.guest_words import guest_words
from mlcore.text.segments import most_overlapping

RESAMPLES = 1000
MOST_RATED = 1500  # Larger groups of rated reviews are sampled down to this many.


@dataclass(frozen=True)
class Measure:
    name: str
    texts: list[str]
    figure: Callable[[list[Analysis]], str]  # It is given one analysis for each text.


def share(hits: Iterable[bool]) -> str:
    hits = list(hits)
    if not hits:
        return "none"
    low, high = wilson(sum(hits), len(hits))
    return f"{sum(hits) / len(hits):.1%} ({low:.1%} to {high:.1%})"


def micro_f1(truths: Iterable[set], answers: Iterable[set]) -> str:
    """Give the F1 with a 95% interval from resampling the texts."""
    pairs = zip(truths, answers, strict=True)
    counts = np.array([(len(real & said), len(real), len(said)) for real, said in pairs])
    if not counts[:, 2].any():
        return "none"
    draws = np.random.default_rng(0).integers(len(counts), size=(RESAMPLES, len(counts)))
    both, real, said = np.vstack([counts.sum(0), counts[draws].sum(1)]).T
    scores = 2 * both / np.maximum(real + said, 1)
    low, high = np.quantile(scores[1:], [0.025, 0.975])
    return f"{scores[0]:.3f} ({low:.2f} to {high:.2f})"


def share_of(name: str, texts: list[str], holds: Callable[[Analysis], Any]) -> Measure:
    return Measure(name, texts, lambda found: share(bool(holds(analysis)) for analysis in found))


def f1_of(name: str, truths: list[tuple[str, set]], said: Callable[[Analysis], set]) -> Measure:
    texts, labels = zip(*truths, strict=True)
    return Measure(name, list(texts), lambda found: micro_f1(labels, map(said, found)))


def by_language(items: Iterable[Any]) -> dict[str, list[Any]]:
    groups = defaultdict(list)
    for item in sorted(items, key=lambda item: (item.language != "en", item.language)):
        groups[item.language].append(item)
    return groups


def complaints_in(analysis: Analysis) -> set[str]:
    return {opinion.polarity for opinion in analysis.opinions} & {NEGATIVE}


def complaints(data: Path, split: str) -> Iterator[Measure]:
    boxes = read_boxes(data, split)
    for name, is_disliked in (("Disliked", True), ("Liked", False)):
        texts = [box.text for box in boxes if box.has_complaint == is_disliked]
        yield share_of(f"{name} boxes with a complaint found", texts, complaints_in)
    for language, sentences in by_language(read_opinions(data, split)).items():
        truths = [(row.text, {NEGATIVE} if row.has_complaint else set()) for row in sentences]
        yield f1_of(f"Complaint F1 on opinions/, {language}", truths, complaints_in)


def problems(data: Path, split: str) -> Iterator[Measure]:
    passages = [passage.excerpt() for passage in load_labelled(data, split)]
    groups = {
        name: [passage for passage in passages if passage.language == language]
        for name, language in (("English", "en"), ("Chinese", "zh"))
    }
    groups["the rest"] = [passage for passage in passages if passage.language not in LANGUAGES]
    for name, group in groups.items():
        texts = [passage.text for passage in group]
        for unit in ("clause", "passage"):
            figure = partial(_problem_f1, group, unit == "clause")
            yield Measure(f"Problem micro-F1 by {unit}, {name}", texts, figure)
    texts = [passage.text for passage in passages]
    topics = [
        {topic for _, labels in passage.marks for topic in labels.topics} for passage in passages
    ]
    yield f1_of(
        "Topic micro-F1 by passage",
        list(zip(texts, topics, strict=True)),
        lambda analysis: {(topic.topic, topic.polarity) for topic in analysis.topics},
    )
    is_urgent = [passage.is_urgent for passage in passages]
    urgent = [text for text, holds in zip(texts, is_urgent, strict=True) if holds]
    yield share_of("Passages with an urgent matter that are flagged", urgent, attrgetter("urgent"))
    yield Measure(
        "Flagged passages that hold an urgent matter",
        texts,
        lambda found: share(
            holds for holds, said in zip(is_urgent, found, strict=True) if said.urgent
        ),
    )


def _problem_f1(passages: list[LabelledPassage], by_clause: bool, found: list[Analysis]) -> str:
    """Judge the named problems. By clause, one is right only if it is quoted in the right place."""
    truths, answers = [], []
    for passage, analysis in zip(passages, found, strict=True):
        spans = [span for span, _ in passage.marks]
        real = [(name, at) for at, (_, own) in enumerate(passage.marks) for name in own.problems]
        said = [
            (problem.problem, most_overlapping(spans, (problem.start, problem.end)))
            for problem in analysis.problems
        ]
        for table, pairs in ((truths, real), (answers, said)):
            table.append({(name, by_clause and at) for name, at in pairs if name != OTHER_PROBLEM})
    return micro_f1(truths, answers)


def aspects(data: Path, split: str) -> Iterator[Measure]:
    def opinions_in(polarities: tuple[str, ...], analysis: Analysis) -> set[tuple[str, str]]:
        said = ((opinion.aspect, opinion.polarity) for opinion in analysis.opinions)
        return {(aspect, side) for aspect, side in said if aspect != OVERALL and side in polarities}

    for name in reversed(ASPECT_SETS):
        groups = by_language(read_sentences(data, split, name))
        if "en" in groups:  # The others are translations of a few of the English sentences.
            english = groups.pop("en")
            groups = {
                "en": english,
                "translated": [row for rows in groups.values() for row in rows],
            }
        for language, sentences in groups.items():
            for title, sides in (
                ("Aspect F1", POLARITIES),
                ("Aspect F1 of complaints", (NEGATIVE,)),
            ):
                truths = [
                    (row.text, {kind for kind in row.kinds if kind[1] in sides})
                    for row in sentences
                ]
                yield f1_of(f"{title} on {name}/, {language}", truths, partial(opinions_in, sides))


def polarity(data: Path, split: str) -> Iterator[Measure]:
    """Measure on rated reviews where a language has them, and else on one-sided sentences."""

    def accuracy(name: str, truths: list[tuple[str, bool]]) -> Measure:
        texts, labels = zip(*truths, strict=True)

        def figure(found: list[Analysis]) -> str:
            said = [analysis.log_odds >= 0 for analysis in found]
            return f"{balanced_accuracy_score(labels, said):.1%}"

        return Measure(f"Polarity, balanced accuracy, {name}", list(texts), figure)

    for language in LANGUAGES:
        reviews = read_reviews(data, language, split)
        yield accuracy(
            f"{language} reviews", [(guest_words(row.text), row.positive) for row in reviews]
        )
    arabic = [(text, is_positive(rating, 5)) for rating, text in read_rated(data, split, "ar")]
    sides = (_sampled([pair for pair in arabic if pair[1] == side]) for side in (True, False))
    yield accuracy("ar reviews", [pair for pairs in sides for pair in pairs])

    one_sided = defaultdict(list)
    for row in read_opinions(data, split):
        if row.has_praise != row.has_complaint:
            one_sided[f"{row.language} native"].append((row.text, row.has_praise))
    for name in ASPECT_SETS:
        for row in read_sentences(data, split, name):
            if len(sides := {side for _, side in row.kinds}) == 1 and row.language not in SITES:
                origin = "native" if "native" in name else "translated"
                one_sided[f"{row.language} {origin}"].append((row.text, NEGATIVE not in sides))
    for name, truths in sorted(one_sided.items()):
        yield accuracy(f"{name} one-sided texts", truths)


def real_traffic(data: Path, split: str) -> Iterator[Measure]:
    def is_negative(analysis: Analysis) -> bool:
        return label_of(analysis.log_odds, DEFAULT_PRIOR) == NEGATIVE

    for language in LANGUAGES:
        rated, site = read_rated(data, split, language), SITES[language].title()
        best = _sampled([text for rating, text in rated if rating == 5])
        bad = _sampled([text for rating, text in rated if not is_positive(rating, 5)])
        yield share_of(f"Five-star called negative, {site}", best, is_negative)
        yield share_of(f"Below 3 called negative, {site}", bad, is_negative)
        yield share_of(f"Five-star flagged as urgent, {site}", best, attrgetter("urgent"))


def _sampled(items: list[Any]) -> list[Any]:
    return random.Random(0).sample(items, min(len(items), MOST_RATED))


def all_measures(data: Path, split: str) -> list[Measure]:
    groups = (complaints, problems, aspects, polarity, real_traffic)
    return [measure for group in groups for measure in group(data, split)]
