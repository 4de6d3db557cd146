"""Turns the codes of labels/GUIDE.md into the labels of labels/taxonomy.toml."""

import re
import tomllib
from dataclasses import dataclass

from mlcore.sentiment.build.labels import OWN_LABELS
from mlcore.sentiment.datasets import Kinds

NOTHING = "."
UNREADABLE = "?"

_TAXONOMY = tomllib.loads((OWN_LABELS / "taxonomy.toml").read_text("utf-8"))
ASPECT_OF_LETTER: dict[str, str] = _TAXONOMY["aspects"]
ASPECT_OF_TOPIC: dict[str, str] = {
    topic: aspect for aspect, topics in _TAXONOMY["topics"].items() for topic in topics
}
PROBLEMS: dict[str, dict[str, str]] = _TAXONOMY["problems"]
MATTERS: list[str] = _TAXONOMY["urgent"]

_SIGNED = re.compile(rf"(\w+)([+-])((?<=\+)[{''.join(ASPECT_OF_LETTER)}])?")
_POLARITY = {"+": "positive", "-": "negative"}


class LabellingError(ValueError):
    """The message says what the labeller must mend."""


@dataclass(frozen=True)
class Labels:
    opinions: Kinds  # (aspect, polarity)
    topics: Kinds  # (topic, polarity)
    problems: frozenset[str]
    urgent: frozenset[str]


def parse_codes(codes: str) -> Labels | None:
    """Return all that the codes state or imply, or None for an unreadable clause."""
    if codes == UNREADABLE:
        return None
    if not codes:
        raise LabellingError(f"no codes; write {NOTHING} for no opinion")
    opinions, topics, problems, urgent = set(), set(), set(), set()
    for code in [] if codes == NOTHING else codes.split():
        name, sign, letter = signed.groups() if (signed := _SIGNED.fullmatch(code)) else [""] * 3
        if code in PROBLEMS:
            problems.add(code)
            if "topic" in (problem := PROBLEMS[code]):
                topics.add((problem["topic"], "negative"))
                opinions.add((problem["aspect"], "negative"))
        elif code.startswith("!") and code[1:] in MATTERS:
            urgent.add(code[1:])
        elif name in ASPECT_OF_LETTER and not letter:
            opinions.add((ASPECT_OF_LETTER[name], _POLARITY[sign]))
        elif name in ASPECT_OF_TOPIC:
            topics.add((name, _POLARITY[sign]))
            if sign == "+":
                opinions.add((ASPECT_OF_LETTER.get(letter, ASPECT_OF_TOPIC[name]), "positive"))
        else:
            raise LabellingError(f"unknown code {code}")
    if not problems and (urgent or _negative(opinions | topics) - {"overall"}):
        raise LabellingError("a complaint needs a problem, or else other and an aspect")
    if problems and not _negative(opinions):
        raise LabellingError("other needs a negative aspect, such as R-")
    return Labels(frozenset(opinions), frozenset(topics), frozenset(problems), frozenset(urgent))


def _negative(kinds: set[tuple[str, str]]) -> set[str]:
    return {name for name, polarity in kinds if polarity == "negative"}
