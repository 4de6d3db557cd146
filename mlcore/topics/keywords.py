"""Finds an organisation's own topics by their keywords, in a text and its stored opinions.

A keyword is a word or a phrase. Case, accents and hyphens do not matter, an English singular also
finds its plural, and simplified and traditional Chinese find each other. Three dots in a phrase
stand for a gap of up to three words or six characters of a script that has no spaces.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from mlcore.sentiment.results import NEGATIVE, Opinion, Topic, Urgent
from mlcore.text.segments import Span, clauses, trimmed
from mlcore.topics.tokens import UNSPACED, tokenize

_GAP_MARK = re.compile(r"\.\.\.|…")
_GAP = rf"(?:(?:\w+ ){{0,3}}|(?:[{UNSPACED}] ){{4,6}})"
_ARABIC = re.compile("[\u0621-\u064a]")


@dataclass(frozen=True)
class KeywordTopic:
    name: str
    aspect: str
    keywords: tuple[str, ...]
    exceptions: tuple[str, ...] = ()  # A keyword inside one of these phrases does not count.
    matter: str = ""  # If it is set, a complaint about the topic is an urgent matter of this name.


class KeywordMatcher:
    def __init__(self, topics: Iterable[KeywordTopic]) -> None:
        self._patterns = [
            (topic, _pattern(topic.keywords), _pattern(topic.exceptions)) for topic in topics
        ]

    def find(self, text: str, opinions: Sequence[Opinion] = ()) -> tuple[list[Topic], list[Urgent]]:
        """Return the topics that the text names, and the urgent matters among them.

        A topic takes its polarity from the opinions of its clause, and has none if they differ.
        """
        topics, urgent = [], []
        for span, own_opinions in _clauses(text, opinions) if self._patterns else ():
            tokens = " " + "".join(f"{token} " for token in tokenize(text[slice(*span)]))
            for topic, keywords, exceptions in self._patterns:
                if keywords.search(tokens) and keywords.search(exceptions.sub("| ", tokens)):
                    polarity = _polarity(topic.aspect, own_opinions)
                    topics.append(Topic(topic.name, topic.aspect, polarity, *span))
                    if topic.matter and NEGATIVE in (opinion.polarity for opinion in own_opinions):
                        urgent.append(Urgent(topic.matter, *span))
        return topics, list(dict.fromkeys(urgent))


def is_keyword(phrase: str) -> bool:
    """Say whether a phrase could be found: it needs a letter or a digit."""
    return any(map(str.isalnum, phrase))


def _pattern(phrases: Iterable[str]) -> re.Pattern[str]:
    """Match any of the phrases among tokens that each have a space before and after them."""
    options = [
        _GAP.join(
            "".join(f"{_forms(token)} " for token in tokens)
            for part in _GAP_MARK.split(phrase, maxsplit=2)  # Each gap multiplies the work.
            if (tokens := tokenize(part))
        )
        for phrase in sorted(filter(is_keyword, phrases), key=len, reverse=True)
    ]
    return re.compile(f"(?<= )(?:{'|'.join(options) or '(?!)'})")


def _forms(word: str) -> str:
    if _ARABIC.match(word):  # "And", "with" and "the" are written as part of the next word.
        return f"[وف]?[بل]?(?:ال|ل)?{re.escape(word.removeprefix('ال'))}"
    if len(word) < 3 or not word.isascii() or not word.isalpha():
        return re.escape(word)
    if word.endswith("y"):
        return f"{word[:-1]}(?:ys?|ies)"
    return word + ("(?:e?s)?" if word.endswith(("s", "x", "ch", "sh", "o")) else "s?")


def _clauses(text: str, opinions: Sequence[Opinion]) -> Iterator[tuple[Span, list[Opinion]]]:
    """Cut at punctuation and wherever the model did, and yield each piece with its opinions."""
    edges = {edge for span in clauses(text) for edge in span}
    cuts = sorted(edges | {edge for opinion in opinions for edge in (opinion.start, opinion.end)})
    held: list[list[Opinion]] = [[] for _ in cuts]
    for opinion in opinions:
        for place in range(bisect_left(cuts, opinion.start), bisect_left(cuts, opinion.end)):
            held[place].append(opinion)
    for span, own_opinions in zip(pairwise(cuts), held, strict=False):
        yield trimmed(text, span), own_opinions


def _polarity(aspect: str, opinions: Sequence[Opinion]) -> str | None:
    on_aspect = [opinion for opinion in opinions if opinion.aspect == aspect]
    polarities = {opinion.polarity for opinion in on_aspect or opinions}
    return polarities.pop() if len(polarities) == 1 else None
