"""Takes reviews from partners. Unlike a file's rows, one with no id is always a new review."""

from collections import Counter
from collections.abc import Sequence
from itertools import count, islice
from typing import Any

from django.db import transaction

from hotelplatform.accounts.models import Organisation
from hotelplatform.intake.ledger import Ledger
from hotelplatform.intake.report import REJECTED, UNCHANGED, UPDATED
from reviews.identity import identity_of, key_by_content, key_by_id, numbered
from reviews.models import TEXT_FIELDS, Review
from reviews.services import Incoming, score_soon, store_reviews

EMPTY = "A review needs text or a rating."
SUBSTANCE = (*TEXT_FIELDS, "rating")
MOST_LOOKED_UP = 20_000

Sent = tuple[int, dict[str, Any]]  # Its hotel's id, and its values.


@transaction.atomic
def receive_reviews(
    organisation: Organisation, sent: Sequence[Sent]
) -> list[tuple[int | None, str]]:
    """Each one's id and outcome, in order. An empty one is rejected."""
    organisation.lock()
    incoming, reviews = _with_keys(organisation, sent), Review.objects.of(organisation)
    identities = [identity_of(hotel, key) for hotel, key, _ in incoming]
    stored = reviews.filter(identity__in=identities)
    substance = {row.pop("identity"): row for row in stored.values("identity", *SUBSTANCE)}
    merged: dict[str, tuple[int, Incoming]] = {}  # A review that comes twice is written once.
    outcomes: dict[int, str] = {}
    for at, (identity, (hotel, key, values)) in enumerate(zip(identities, incoming, strict=True)):
        first, (*_, earlier) = merged.get(identity, (at, (hotel, key, {})))
        whole = {**substance.get(identity, {}), **earlier, **values}
        if any(whole.get(name) for name in SUBSTANCE):
            merged[identity] = first, (hotel, key, earlier | values)
            outcomes[at] = UNCHANGED if earlier | values == earlier else UPDATED
    written = store_reviews(organisation, [one for _, one in merged.values()], Ledger(None))
    outcomes.update(zip((first for first, _ in merged.values()), written, strict=True))
    if set(outcomes.values()) - {UNCHANGED}:
        score_soon(organisation)
    ids = dict(stored.values_list("identity", "pk"))
    return [
        (ids[identity], outcomes[at]) if at in outcomes else (None, REJECTED)
        for at, identity in enumerate(identities)
    ]


def _with_keys(organisation: Organisation, sent: Sequence[Sent]) -> list[Incoming]:
    contents = [None if v.get("external_id") else (hotel, key_by_content(v)) for hotel, v in sent]
    free = _free_keys(organisation, Counter(filter(None, contents)))
    return [
        (
            hotel,
            free[alike].pop(0) if alike else key_by_id(v.get("source", ""), v["external_id"]),
            v,
        )
        for (hotel, v), alike in zip(sent, contents, strict=True)
    ]


def _free_keys(
    organisation: Organisation, needed: Counter[tuple[int, str]]
) -> dict[tuple[int, str], list[str]]:
    """Numbered as in a file, so that an export of them imports back as the same reviews."""
    free: dict[tuple[int, str], list[str]] = {alike: [] for alike in needed}
    numbers, reach = {alike: count(1) for alike in needed}, 0
    while short := [alike for alike in needed if len(free[alike]) < needed[alike]]:
        keys = {
            identity_of(alike[0], key := numbered(alike[1], number)): (alike, key)
            for alike in short
            for number in islice(
                numbers[alike], needed[alike] + min(reach, MOST_LOOKED_UP // len(short))
            )
        }
        taken = Review.objects.of(organisation).filter(identity__in=keys)
        for identity in taken.values_list("identity", flat=True):
            del keys[identity]
        for alike, key in keys.values():
            free[alike].append(key)
        reach = 4 * reach + 4
    return free
