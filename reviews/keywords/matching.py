"""Finds an organisation's own topics in a review, from its words and its stored opinions."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from hotelplatform.accounts.models import Organisation
from mlcore.sentiment.results import Opinion
from mlcore.topics import keywords
from reviews.models import KeywordTopic
from reviews.results.findings import TOPIC_IDS


class KeywordFinder:
    """Call it with a review's words and opinions to get the value of `Score.keyword_findings`."""

    def __init__(self, organisation: Organisation) -> None:
        self._organisation, self._topics = organisation, _topics_of(organisation)

    @cached_property
    def _matcher(self) -> keywords.KeywordMatcher:
        return keywords.KeywordMatcher(self._topics.values())

    @cached_property
    def digest(self) -> str:
        """Return a short hash of the topics, which is blank if there are none."""
        return hashlib.sha256(repr(self._topics).encode()).hexdigest()[:16] if self._topics else ""

    def __call__(
        self, words: str, opinions: Iterable[Opinion | Mapping[str, Any]] = ()
    ) -> dict[str, Any]:
        if not self._topics:
            return {}
        topics, urgent = self._matcher.find(words, list(map(_opinion, opinions)))
        if not topics:
            return {}
        found = {(topic.topic, topic.aspect) for topic in topics}
        ids = [pk for pk, topic in self._topics.items() if (topic.name, topic.aspect) in found]
        return {
            "topics": [dict(vars(topic)) for topic in dict.fromkeys(topics)],
            "urgent": [dict(vars(flag)) for flag in urgent],
            TOPIC_IDS: "|".join(["", *map(str, ids), ""]),
        }

    def names_in(self, text: str) -> set[str]:
        return {topic.topic for topic in self._matcher.find(text)[0]}

    def is_current(self) -> bool:
        """Say whether the topics are still these. Ask under the organisation's lock, then store."""
        return self._topics == _topics_of(self._organisation)


def keyword_findings(organisation: Organisation) -> KeywordFinder:
    return KeywordFinder(organisation)


def _topics_of(organisation: Organisation) -> dict[int, keywords.KeywordTopic]:
    return {
        row.pk: keywords.KeywordTopic(
            row.name, row.aspect, tuple(row.keywords), tuple(row.exceptions), row.matter
        )
        for row in KeywordTopic.objects.of(organisation).order_by("pk")
    }


def _opinion(opinion: Opinion | Mapping[str, Any]) -> Opinion:
    return opinion if isinstance(opinion, Opinion) else Opinion(**opinion)
