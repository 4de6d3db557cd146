"""Adds, changes and deletes an organisation's own topics."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction

from hotelplatform.accounts.models import Organisation
from hotelplatform.runs.services import request_run_afresh
from mlcore.errors import UserError
from reviews.hooks import AFTER_READING_CHANGES
from reviews.models import KeywordTopic

JOB = "apply_keywords"
# Every clause of every review is searched for each phrase, so these bound the cost of scoring.
MAX_TOPICS = 50
MAX_PHRASES = 1000


@transaction.atomic
def save_topic(organisation: Organisation, pk: int | None, values: dict[str, Any]) -> None:
    """Add or change a topic. What a vocabulary file brought may stay above the limits."""
    organisation.lock()
    topics: dict[int | None, KeywordTopic] = KeywordTopic.objects.of(organisation).in_bulk()
    if pk is not None and pk not in topics:
        raise UserError("This topic has been deleted.")
    old, new = topics.pop(pk, None), KeywordTopic(organisation=organisation, pk=pk, **values)
    if old and all(getattr(old, name) == value for name, value in values.items()):
        return
    taken = {topic.name.casefold() for topic in topics.values()}
    if new.name.casefold() in taken and not (old and old.name == new.name):
        raise UserError("You have a topic of this name already. Add the keywords to that one.")
    if not old and len(topics) >= MAX_TOPICS:
        raise UserError("You can have {limit:,} topics. Delete one first.", limit=MAX_TOPICS)
    count = _phrases([new, *topics.values()])
    if count > MAX_PHRASES and _phrases([new]) > _phrases([old] if old else []):
        raise UserError(
            "Your topics would have {count:,} keywords and exceptions; the limit is {limit:,}.",
            count=count,
            limit=MAX_PHRASES,
        )
    new.save()
    _apply_soon(organisation)


@transaction.atomic
def delete_topic(organisation: Organisation, pk: int) -> None:
    organisation.lock()
    if KeywordTopic.objects.of(organisation).filter(pk=pk).delete()[0]:
        _apply_soon(organisation)


@transaction.atomic
def add_missing_topics(organisation: Organisation, topics: Iterable[dict[str, Any]]) -> int:
    """Add those of a vocabulary file's topics that the organisation lacks, and count them."""
    organisation.lock()
    known = set(KeywordTopic.objects.of(organisation).values_list("name", "matter"))
    added = KeywordTopic.objects.bulk_create(
        KeywordTopic(organisation=organisation, **values)
        for values in topics
        if (values["name"], values["matter"]) not in known
    )
    if added:
        _apply_soon(organisation)
    return len(added)


def _apply_soon(organisation: Organisation) -> None:
    request_run_afresh(organisation, JOB)
    for hook in AFTER_READING_CHANGES.values():
        hook(organisation)


def _phrases(topics: Iterable[KeywordTopic]) -> int:
    return sum(len(topic.keywords) + len(topic.exceptions) for topic in topics)
