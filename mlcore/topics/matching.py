"""Finds the topics and the urgent matters of a review, each with the clause that names it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from mlcore.sentiment.results import Opinion
from mlcore.text.segments import Span
from mlcore.topics.context import Context
from mlcore.topics.index import Match
from mlcore.topics.tokens import Tokenized, read
from mlcore.topics.vocabulary import Vocabulary

EXCUSE_REACH = 16  # Tokens on either side of a weak term, across clauses.
TOO_FEW_WORDS = 3  # To trust the language that was detected.


@dataclass(frozen=True)
class Topic:
    topic: str
    aspect: str
    polarity: str | None
    start: int
    end: int


@dataclass(frozen=True)
class Urgent:
    matter: str
    start: int
    end: int


def find_topics(vocabulary: Vocabulary, text: str, opinions: Sequence[Opinion]) -> list[Topic]:
    """Negation does not count here: "no breakfast" is still about breakfast."""
    reading = read(text)
    matches = vocabulary.topic_terms.find(reading.tokens)
    excepted = _covered(matches, "except")
    hits = (hit for hit in matches if hit.role == "terms" and not _touches(hit, excepted))
    by_clause: dict[Span, list[Opinion]] = {}
    for opinion in opinions:
        by_clause.setdefault((opinion.start, opinion.end), []).append(opinion)
    topics = []
    for name, span in _once_per_clause(reading, hits):
        aspect = vocabulary.aspects[name]
        topics.append(Topic(name, aspect, _polarity(aspect, by_clause.get(span, [])), *span))
    return topics


def find_urgent(vocabulary: Vocabulary, text: str, language: str) -> list[Urgent]:
    reading = read(text)
    if language not in vocabulary.languages and len(text.split()) > TOO_FEW_WORDS:
        return []
    hits = vocabulary.urgent_terms.find(reading.tokens)
    if not hits:
        return []
    exceptions = vocabulary.urgent_exceptions.find(reading.tokens)
    excepted = _covered(exceptions, "except")
    excused = _covered(exceptions, "excuses", EXCUSE_REACH)
    hits = [hit for hit in hits if not _touches(hit, excepted)]
    if not hits:
        return []
    context = Context(vocabulary.context, reading.tokens, hits)
    standing = (hit for hit in hits if hit.role == "terms" or not _touches(hit, excused))
    real = filter(context.happened, _outermost(standing))
    return [Urgent(name, *span) for name, span in _once_per_clause(reading, real)]


def _covered(matches: Iterable[Match], role: str, reach: int = 0) -> set[tuple[str, int]]:
    return {
        (match.name, position)
        for match in matches
        if match.role == role
        for position in range(match.start - reach, match.end + reach)
    }


def _touches(hit: Match, covered: set[tuple[str, int]]) -> bool:
    return any((hit.name, position) in covered for position in range(hit.start, hit.end))


def _outermost(hits: Iterable[Match]) -> Iterator[Match]:
    """The context of "bed bugs" is that of the whole phrase, not of "bugs" or "bed"."""
    reached: dict[str, int] = {}
    for hit in sorted(hits, key=lambda hit: (hit.start, -hit.end, hit.name)):
        if hit.end > reached.get(hit.name, 0):
            reached[hit.name] = hit.end
            yield hit


def _once_per_clause(reading: Tokenized, hits: Iterable[Match]) -> Iterable[tuple[str, Span]]:
    return dict.fromkeys((hit.name, reading.clause_of(hit.start)) for hit in sorted(hits))


def _polarity(aspect: str, opinions: Sequence[Opinion]) -> str | None:
    own = [opinion for opinion in opinions if opinion.aspect == aspect]
    polarities = {opinion.polarity for opinion in own or opinions}
    return polarities.pop() if len(polarities) == 1 else None
