"""Says what one correction does to a review's findings, so that they still agree with each other.

A correction names a finding by its kind and its name: "positive:room" and "negative:room" are
opinions, "problem:wifi" is a problem, and "urgent:theft" is an urgent flag.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

from mlcore.sentiment.results import NEGATIVE, POLARITIES
from mlcore.sentiment.taxonomy import OTHER_PROBLEM, PROBLEMS, TOPICS
from mlcore.text.segments import Span
from reviews.results.quoting import place_of

PROBLEM, URGENT = "problem", "urgent"
# An urgent matter comes with a problem, and `other` with a complaint. These serve where the clause
# has none.
PROBLEM_OF_MATTER = {"pests": "insects"}
ASPECT_OF_OTHER = "service"

Clause = dict[str, Any]


@dataclass(frozen=True)
class Correction:
    """It removes a finding from a clause, adds one, or does both. `Handling` stores it."""

    quote: str
    start: int
    remove: str = ""
    add: str = ""

    @property
    def span(self) -> Span:
        return self.start, self.start + len(self.quote)

    @property
    def id(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:12]


def corrections_in(text: str, stored: Iterable[dict[str, Any]]) -> list[Correction]:
    """Return the corrections whose words the text still holds, each at the place they now have."""
    return [
        replace(correction, quote=text[span[0] : span[1]], start=span[0])
        for correction in (Correction(**fields) for fields in stored)
        if (span := place_of(correction.quote, correction.start, text))
    ]


def to_store(corrections: Iterable[Correction]) -> list[dict[str, Any]]:
    """Keep the last of any that are the same, since a later correction overrules an earlier one."""
    return [asdict(correction) for correction in dict.fromkeys(reversed(list(corrections)))][::-1]


class Lists(NamedTuple):
    opinions: list[Clause]
    topics: list[Clause]
    problems: list[Clause]
    urgent: list[Clause]

    def named(self) -> Iterator[tuple[str, Span]]:
        """Yield each finding that can be corrected, with its clause."""
        for clause in self.urgent:
            yield f"{URGENT}:{clause['matter']}", span_of(clause)
        for clause in self.problems:
            yield f"{PROBLEM}:{clause['problem']}", span_of(clause)
        for clause in self.opinions:
            yield f"{clause['polarity']}:{clause['aspect']}", span_of(clause)

    def held_in(self, span: Span) -> set[str]:
        return {finding for finding, place in self.named() if is_same_clause(place, span)}


def span_of(clause: Clause) -> Span:
    return clause["start"], clause["end"]


def is_same_clause(first: Span, second: Span) -> bool:
    """Say whether they share most of the shorter one, as two models' cuts of a clause do."""
    shared = min(first[1], second[1]) - max(first[0], second[0])
    return 2 * shared > min(first[1] - first[0], second[1] - second[0])


def corrected(lists: Lists, corrections: Iterable[Correction]) -> Lists:
    """Return new lists, with the corrections applied in their order."""
    lists = Lists._make(map(list, lists))
    for correction in corrections:
        _ClauseEditor(lists, correction.span).apply(correction)
    return Lists._make(sorted(found, key=span_of) for found in lists)


class _ClauseEditor:
    def __init__(self, lists: Lists, span: Span) -> None:
        self.lists, self.span = lists, span

    def apply(self, correction: Correction) -> None:
        topics = self._here(self.lists.topics)
        kind, _, name = correction.remove.partition(":")
        if kind == URGENT:
            self._drop(self.lists.urgent, lambda flag: flag["matter"] == name)
        elif kind == PROBLEM:
            self._remove_problem(name)
        elif kind in POLARITIES:
            self._remove_opinion(kind, name)
        kind, _, name = correction.add.partition(":")
        if kind == URGENT:
            self._put(self.lists.urgent, matter=name)
            if not self._here(self.lists.problems):
                self._add_problem(PROBLEM_OF_MATTER.get(name, OTHER_PROBLEM))
        elif kind == PROBLEM:
            self._add_problem(name)
        elif kind in POLARITIES:
            self._put(self.lists.opinions, aspect=name, polarity=kind)
            for topic in topics:  # A changed opinion is still about the same things.
                if topic["aspect"] == name and topic not in self.lists.topics:
                    self._put(self.lists.topics, topic=topic["topic"], aspect=name, polarity=kind)

    def _add_problem(self, name: str) -> None:
        self._drop(self.lists.problems, lambda problem: problem["problem"] == name)
        self._put(self.lists.problems, problem=name, confidence=1.0)
        kind = PROBLEMS[name]
        if kind.aspect or NEGATIVE not in self._polarities():
            aspect = kind.aspect or ASPECT_OF_OTHER
            self._put(self.lists.opinions, aspect=aspect, polarity=NEGATIVE)
        if topic := kind.topic:
            self._put(self.lists.topics, topic=topic, aspect=TOPICS[topic], polarity=NEGATIVE)

    def _remove_problem(self, name: str) -> None:
        """Remove it with its topic and its complaint, unless another problem rests on them."""
        self._drop(self.lists.problems, lambda problem: problem["problem"] == name)
        kind = PROBLEMS[name]
        others = [PROBLEMS[problem["problem"]] for problem in self._here(self.lists.problems)]
        if kind.topic not in {other.topic for other in others}:
            self._drop(
                self.lists.topics,
                lambda topic: (topic["topic"], topic["polarity"]) == (kind.topic, NEGATIVE),
            )
        if kind.aspect and kind.aspect not in {other.aspect for other in others}:
            self._remove_opinion(NEGATIVE, kind.aspect)

    def _remove_opinion(self, polarity: str, aspect: str) -> None:
        """Remove it with the problems and the topics that rest on it."""
        self._drop(
            self.lists.opinions,
            lambda opinion: (opinion["aspect"], opinion["polarity"]) == (aspect, polarity),
        )
        is_last = polarity not in self._polarities()
        gone, kept = set(), set()
        if polarity == NEGATIVE:
            before = self._problem_topics()
            self._drop(
                self.lists.problems,
                lambda problem: is_last or PROBLEMS[problem["problem"]].aspect == aspect,
            )
            kept = self._problem_topics()
            gone = before - kept
        self._drop(
            self.lists.topics,
            lambda topic: (
                topic["polarity"] == polarity
                and topic["topic"] not in kept
                and (is_last or topic["aspect"] == aspect or topic["topic"] in gone)
            ),
        )

    def _polarities(self) -> set[str]:
        return {opinion["polarity"] for opinion in self._here(self.lists.opinions)}

    def _problem_topics(self) -> set[str | None]:
        return {PROBLEMS[clause["problem"]].topic for clause in self._here(self.lists.problems)}

    def _here(self, found: list[Clause]) -> list[Clause]:
        return [clause for clause in found if is_same_clause(span_of(clause), self.span)]

    def _drop(self, found: list[Clause], fits: Callable[[Clause], bool]) -> None:
        for clause in filter(fits, self._here(found)):
            found.remove(clause)

    def _put(self, found: list[Clause], **fields: Any) -> None:
        if not any(fields.items() <= clause.items() for clause in self._here(found)):
            found.append({**fields, "start": self.span[0], "end": self.span[1]})
