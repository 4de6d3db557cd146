"""Writes a score's findings as one short string, which is quick to search and to count.

An aspect is a broad side of a stay, such as the room or the food. A topic is a narrower subject
within one aspect, such as noise within comfort. Guests praise both, or complain of them. A problem
is a complaint that a department can act on, such as a poor shower. A matter is what makes a review
urgent, such as pests.

"|-room|t-comfort/noise|pshower|+food|!pests|" complains of the aspect "room" and of the topic
"noise", names the problem "shower", praises the aspect "food", and reports the matter "pests".
Tags are stored: changing their form needs a migration.
"""

from collections.abc import Iterable
from typing import Any

from mlcore.sentiment.results import NEGATIVE, OVERALL

SIGNS = {"positive": "+", "negative": "-"}
URGENT = "!"
# It complains of more aspects than it praises. Counting any complaint would punish the hotels whose
# guests write at length.
COMPLAINING = "c"

Found = Iterable[dict[str, Any]]


def aspect_tag(polarity: str, aspect: str) -> str:
    return SIGNS[polarity] + aspect


def topic_tag(polarity: str, aspect: str, topic: str) -> str:
    return f"t{SIGNS[polarity]}{aspect}/{topic.replace('|', ' ')}"


def problem_tag(problem: str) -> str:
    return f"p{problem}"


def topic_in(tag: str) -> tuple[str, str] | None:
    """Return the aspect and the topic that a tag names, or None if it is not a topic's tag."""
    aspect, _, topic = tag[2:].partition("/")
    return (aspect, topic) if tag.startswith("t") else None


def tags_of(opinions: Found, topics: Found, problems: Found, urgent: Found) -> str:
    stated = {(clause["polarity"], clause["aspect"]) for clause in opinions}
    tags = {aspect_tag(*opinion) for opinion in stated}
    tags |= {problem_tag(clause["problem"]) for clause in problems}
    tags |= {
        topic_tag(topic["polarity"], topic["aspect"], topic["topic"])
        for topic in topics
        if topic["polarity"]
    }
    tags |= {URGENT + clause["matter"].replace("|", " ") for clause in urgent}
    # A verdict on the whole stay repeats the other opinions, so it counts only without them.
    counted = {(side, aspect) for side, aspect in stated if aspect != OVERALL} or stated
    if 2 * sum(side == NEGATIVE for side, _ in counted) > len(counted):
        tags.add(COMPLAINING)
    return "|".join(["", *sorted(tags), ""])
