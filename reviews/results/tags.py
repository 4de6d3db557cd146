"""Writes a score's findings as one short string, which is quick to search and to count.

"|-room|t-comfort/noise|+food|!pests|" complains of the room and of noise, praises the food, and
is urgent. Tags are stored: changing their form needs a migration.
"""

from collections.abc import Iterable
from typing import Any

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


def topic_in(tag: str) -> tuple[str, str] | None:
    """Return the aspect and the topic that a tag names, or None if it is not a topic's tag."""
    aspect, _, topic = tag[2:].partition("/")
    return (aspect, topic) if tag.startswith("t") else None


def tags_of(opinions: Found, topics: Found, urgent: Found) -> str:
    tags = {aspect_tag(clause["polarity"], clause["aspect"]) for clause in opinions}
    tags |= {
        topic_tag(topic["polarity"], topic["aspect"], topic["topic"])
        for topic in topics
        if topic["polarity"]
    }
    tags |= {URGENT + clause["matter"].replace("|", " ") for clause in urgent}
    signs = [tag[0] for tag in tags]
    if signs.count(SIGNS["negative"]) > signs.count(SIGNS["positive"]):
        tags.add(COMPLAINING)
    return "|".join(["", *sorted(tags), ""])
