"""Turns the codes of labels/GUIDE.md into the labels of the taxonomy."""

import re
from dataclasses import dataclass

from mlcore.sentiment.datasets import Kinds
from mlcore.sentiment.results import ASPECTS, POLARITIES
from mlcore.sentiment.taxonomy import MATTERS, PROBLEMS, TOPICS

NOTHING = "."
UNREADABLE = "?"

ASPECT_OF_LETTER = dict(zip("CMAFLRSVO", ASPECTS, strict=True))
POLARITY_OF_SIGN = dict(zip("+-", POLARITIES, strict=True))
CODED_CLAUSE = re.compile(r"([^{}]+)\{([^{}]*)\}")

_SIGNED = re.compile(rf"(\w+)([+-])((?<=\+)[{''.join(ASPECT_OF_LETTER)}])?")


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
            if (problem := PROBLEMS[code]).topic and problem.aspect:
                topics.add((problem.topic, "negative"))
                opinions.add((problem.aspect, "negative"))
        elif code.startswith("!") and code[1:] in MATTERS:
            urgent.add(code[1:])
        elif name in ASPECT_OF_LETTER and not letter:
            opinions.add((ASPECT_OF_LETTER[name], POLARITY_OF_SIGN[sign]))
        elif name in TOPICS:
            topics.add((name, POLARITY_OF_SIGN[sign]))
            if sign == "+":
                opinions.add((ASPECT_OF_LETTER.get(letter, TOPICS[name]), "positive"))
        else:
            raise LabellingError(f"unknown code {code}")
    if not problems and (urgent or _negative(opinions | topics) - {"overall"}):
        raise LabellingError("a complaint needs a problem, or else other and an aspect")
    if problems and not _negative(opinions):
        raise LabellingError("other needs a negative aspect, such as R-")
    return Labels(frozenset(opinions), frozenset(topics), frozenset(problems), frozenset(urgent))


def _negative(kinds: set[tuple[str, str]]) -> set[str]:
    return {name for name, polarity in kinds if polarity == "negative"}
