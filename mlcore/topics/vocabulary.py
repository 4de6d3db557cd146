"""Reads vocabulary files, in which an installation kept its keywords up to version 0.4.

The one that was shipped still serves twice. It tells what an operator added to their own copy, and
its words tell which topics an offer's description mentions.
"""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import islice, product
from pathlib import Path

from mlcore.errors import UserError
from mlcore.sentiment.results import OVERALL
from mlcore.topics.keywords import KeywordMatcher, KeywordTopic, is_keyword

SHIPPED = Path(__file__).with_name("vocabulary.toml")
MAX_PHRASES_PER_TERM = 2000

_CHOICE = re.compile(r"(\[[^\[\]]*\]|\{[^{}]*\})")


def mentioned_topics(text: str) -> set[str]:
    """Name the built-in topics that an English or Chinese text mentions."""
    return {topic.topic for topic in _shipped_matcher().find(text)[0]}


def added_topics(content: bytes) -> list[KeywordTopic]:
    """Return the keywords that a vocabulary file holds and the shipped one does not.

    Those added to a built-in topic keep its name. Those of an urgent matter become a topic with
    `matter` set, named after the matter.
    """
    try:
        edited = _read(content)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise UserError("The vocabulary cannot be read: {cause}", cause=repr(error)) from None
    shipped = {(topic.name, topic.matter): topic.keywords for topic in _read(SHIPPED.read_bytes())}
    added = []
    for topic in edited:
        known = set(shipped.get((topic.name, topic.matter), ()))
        if keywords := tuple(keyword for keyword in topic.keywords if keyword not in known):
            matcher = KeywordMatcher([KeywordTopic(topic.name, topic.aspect, keywords)])
            exceptions = tuple(phrase for phrase in topic.exceptions if matcher.find(phrase)[0])
            added.append(replace(topic, keywords=keywords, exceptions=exceptions))
    return added


@cache
def _shipped_matcher() -> KeywordMatcher:
    return KeywordMatcher(topic for topic in _read(SHIPPED.read_bytes()) if not topic.matter)


def _read(content: bytes) -> list[KeywordTopic]:
    tables = tomllib.loads(content.decode("utf-8-sig"))
    lists = tables.get("lists", {})
    return [
        KeywordTopic(
            name,
            table["aspect"] if section == "topics" else OVERALL,
            tuple(_phrases(table.get("terms", []) + table.get("weak", []), lists)),
            tuple(_phrases(table.get("except", []), lists)),
            name if section == "urgent" else "",
        )
        for section in ("topics", "urgent")
        for name, table in tables.get(section, {}).items()
    ]


def _phrases(terms: Iterable[str], lists: Mapping[str, list[str]]) -> Iterator[str]:
    """Spell out each term's [this/that] and {named list} as plain phrases."""

    def options(part: str) -> list[str]:
        if part.startswith("{"):
            return lists[part[1:-1]]
        return part[1:-1].split("/") if part.startswith("[") else [part]

    phrases = (
        "".join(parts)
        for term in terms
        for parts in islice(product(*map(options, _CHOICE.split(term))), MAX_PHRASES_PER_TERM)
    )
    return filter(is_keyword, dict.fromkeys(phrases))
