"""Reads what an operator added to the vocabulary file, which held keywords up to version 0.4."""

from pathlib import Path
from typing import Any

from django.conf import settings

from hotelplatform.common.cleaning import clean_lines, required_name
from mlcore.errors import UserError
from mlcore.sentiment.results import ASPECTS
from mlcore.sentiment.taxonomy import TOPICS
from mlcore.topics.vocabulary import added_topics
from reviews.models import MAX_LABEL


def vocabulary_path() -> Path:
    return Path(settings.MEDIA_ROOT) / "vocabulary.toml"


def topics_in_file() -> list[dict[str, Any]]:
    """Return the fields of a `KeywordTopic` for each addition, or raise UserError."""
    try:
        content = vocabulary_path().read_bytes()
    except FileNotFoundError:
        return []
    except OSError as error:
        raise UserError("The vocabulary cannot be read: {cause}", cause=error.strerror) from error
    topics = []
    for topic in added_topics(content):
        name = required_name(topic.name, "topic's name", MAX_LABEL)
        # More words for a built-in topic count under the aspect that it has now.
        aspect = topic.aspect if topic.matter else TOPICS.get(name, topic.aspect)
        if aspect not in ASPECTS:
            raise UserError("The topic {name} has an unknown aspect.", name=name)
        topics.append(
            {
                "name": name,
                "aspect": aspect,
                "keywords": list(map(clean_lines, topic.keywords)),
                "exceptions": list(map(clean_lines, topic.exceptions)),
                "matter": name if topic.matter else "",
            }
        )
    return topics
