"""Says which lists a review is on, and stores that as rows of `ListEntry`.

A list joins a review with its score, its handling and its reply, so no ordinary index can hold it.
`changes.relist` brings every change here, in the transaction that makes it.
"""

import datetime as dt
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from django.db import connection
from django.db.models import BooleanField, ExpressionWrapper, Q
from django.db.models.fields.json import KeyTextTransform

from hotelplatform.accounts.models import Organisation
from hotelplatform.common.bulk import insert_rows, listed
from reviews.models import Handling, ListEntry
from reviews.results.active_models import ActiveModels, active_models_of
from reviews.results.answering import AWAITS_ANSWER
from reviews.results.findings import TOPIC_IDS
from reviews.results.history import STARTING_STATE
from reviews.results.queries import LOW_RATED, labelled, review_results

BATCH = 5000
UNDATED = dt.date.min  # It sorts last on every database, which a null would not.

INBOX = "inbox"  # It is negative, low-rated, urgent, taken up or corrected.
UNANSWERED_OR_DONE = "unanswered or done"
# The next three hold only reviews that are not done.
OPEN = "open"  # It is negative, low-rated, urgent or taken up.
URGENT = "urgent"
UNANSWERED = "unanswered"  # Neither list of these has history, which is too old for their tab.

_STORED = ("review_id", "hotel_id", "date", "list", "assignee_id")


def topic_list(topic_id: int | str) -> str:
    """Return the list of the reviews that mention an own topic. It has none that expire."""
    return f"topic {topic_id}"


def update_lists(organisation: Organisation, ids: Sequence[int]) -> None:
    for start in range(0, len(ids), BATCH):
        batch = ids[start : start + BATCH]
        wanted, outdated = dict.fromkeys(_entries(organisation, batch)), []
        stored = ListEntry.objects.filter(review__in=listed(batch))
        for row in stored.values_list("pk", *_STORED):
            if row[1:] in wanted:
                del wanted[row[1:]]
            else:
                outdated.append(row[0])
        if outdated:
            ListEntry.objects.filter(pk__in=listed(outdated)).delete()
        if wanted:
            insert_rows(
                ListEntry._meta.db_table,
                ("organisation_id", *_STORED),
                [(organisation.pk, *entry) for entry in wanted],
            )


def _entries(organisation: Organisation, ids: Sequence[int]) -> Iterator[tuple[Any, ...]]:
    sql, parameters = _query_for(organisation, active_models_of(organisation))
    with connection.cursor() as cursor:
        marks = ", ".join(["%s"] * len(ids))
        cursor.execute(f"SELECT * FROM ({sql}) found WHERE pk IN ({marks})", (*parameters, *ids))
        rows = cursor.fetchall()
    for pk, hotel, date, state, assignee, is_negative, is_urgent, *rest in rows:
        is_corrected, is_low_rated, awaits_answer, is_lasting, topic_ids, starting_state = rest
        is_troubled = is_negative or is_low_rated or is_urgent
        needs_work = is_troubled or state == Handling.State.IN_PROGRESS
        lists: dict[str, int | None] = {}
        if needs_work or is_corrected or assignee:
            lists[INBOX] = None if needs_work or is_corrected else assignee
        if state != Handling.State.DONE:
            if needs_work or assignee:
                lists[OPEN] = None if needs_work else assignee
            if is_urgent:
                lists[URGENT] = None
        if awaits_answer and date and starting_state != Handling.State.DONE:
            lists[UNANSWERED_OR_DONE] = None
            if state != Handling.State.DONE:
                lists[UNANSWERED] = None
        if topic_ids and is_lasting:
            lists |= dict.fromkeys(map(topic_list, topic_ids.strip("|").split("|")))
        for name, member in lists.items():
            yield pk, hotel, date or UNDATED, name, member


@lru_cache(maxsize=100)
def _query_for(organisation: Organisation, active_models: ActiveModels) -> tuple[str, Any]:
    """Compile it once. That takes longer than running it, while others wait for the lock."""
    rows = review_results(organisation, active_models, with_expiring=True).values_list(
        *("pk", "hotel", "date", "state", "handling__assignee", holds(labelled("negative"))),
        *("is_urgent", "is_corrected", holds(LOW_RATED), holds(AWAITS_ANSWER)),
        holds(Q(expires_at=None)),
        KeyTextTransform(TOPIC_IDS, "score__keyword_findings"),
        STARTING_STATE,
    )
    return rows.query.sql_with_params()


def holds(condition: Q) -> Any:
    return ExpressionWrapper(condition, BooleanField(null=True))
