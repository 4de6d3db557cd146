"""Indexes reviews by their facets: all that filters ask about, other than words.

A facet such as "language=fr" or "tag=pwifi" has a bitmap. Dates and hotels are too many for that,
so they are postings. All these shards have negative numbers. Changing what a facet means needs a
migration that deletes every `SearchSegment`.
"""

import datetime as dt
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
from django.db.models import Q, QuerySet

from mlcore.sentiment.results import NEGATIVE, POLARITIES, POSITIVE
from reviews.indexes.grams import folded
from reviews.indexes.lists import holds
from reviews.indexes.shards import (
    LAST_PLACE,
    VALUE_BITS,
    Clue,
    Shard,
    bitmap_of,
    bitmap_where,
    packed,
    posting_shards,
    unpacked,
)
from reviews.indexes.words import word_clues
from reviews.models import SEGMENT_BITS, Handling, ListEntry, Review
from reviews.results.answering import UNANSWERED
from reviews.results.filters import SPLITS, UNSTATED
from reviews.results.filtersets import opinion_tags
from reviews.results.queries import NOT_DONE, SENTIMENTS, STATUSES, labelled, with_status
from reviews.results.tags import SIGNS, problem_tag

_CONDITIONS: dict[tuple[str, Any], Q] = {
    **{("sentiment", name): labelled(name) for name in SENTIMENTS},
    **{("status", name): with_status(name) for name in STATUSES},
    **{("state", name): Q(state=name) for name in Handling.State.values},
    ("reads_as", POSITIVE): Q(reads_positive=True),
    ("reads_as", NEGATIVE): Q(reads_positive=False),
    ("answered", "true"): ~UNANSWERED,
    ("answered", "false"): UNANSWERED,
    ("rated", True): Q(rating__isnull=False),
    ("open", True): NOT_DONE,
}

# A day's last bits are the value of its posting, and the others choose the shard. For a hotel's id
# it is the other way round.
_DAY_BITS, _HOTEL_BITS = 5, 7
_FIRST_HOTEL = 1 << 17
_FIRST_BITMAP = 1 << 18


def facet_shards(results: QuerySet[Review], entries: QuerySet[ListEntry]) -> list[Shard]:
    """Index one segment, given its `review_results` and its entries on lists."""
    columns = ("pk", "hotel", "date", "score__tags", *SPLITS, *map(holds, _CONDITIONS.values()))
    if not (rows := list(results.values_list(*columns))):
        return []
    ids, hotels, dates, tags, *rest = zip(*rows, strict=True)
    places = [pk & LAST_PLACE for pk in ids]
    found: dict[tuple[str, Any], list[int]] = defaultdict(list)
    for name, values in zip(SPLITS, rest, strict=False):
        for place, value in zip(places, values, strict=True):
            found[name, value or UNSTATED].append(place)
    for facet, flags in zip(_CONDITIONS, rest[len(SPLITS) :], strict=True):
        found[facet] = [place for place, is_met in zip(places, flags, strict=True) if is_met]
    for place, joined in zip(places, tags, strict=True):
        for tag in (joined or "").split("|")[1:-1]:
            found["tag", tag].append(place)
            if tag[:1] in SIGNS.values():
                found["sign", tag[0]].append(place)
    own = set(ids)
    for name, pk in entries.values_list("list", "review"):
        if pk in own:
            found["list", name].append(pk & LAST_PLACE)
    bitmaps: dict[int, int] = defaultdict(int)
    for facet, having in found.items():
        bitmaps[shard_of(*facet)] |= bitmap_of(having)
    keys = [
        (shard << VALUE_BITS | value) << SEGMENT_BITS | place
        for place, hotel, date in zip(places, hotels, dates, strict=True)
        for shard, value in ([_of_hotel(hotel), _of_day(date)] if date else [_of_hotel(hotel)])
    ]
    postings = posting_shards(np.sort(np.array(keys, np.uint64)))
    shards = [(-1 - number, content) for number, content in postings]
    return shards + [(number, packed(bitmap)) for number, bitmap in bitmaps.items() if bitmap]


def clues_for(filters: Mapping[str, Any], hotel_ids: Collection[int] | None = None) -> list[Clue]:
    """Return what the index can tell of these filters' values, the quickest to read first.

    `reads_as` is the label of the words alone, and `list` the name of a list.
    """
    given = {name: value for name, value in filters.items() if value}
    clues = [_any_of(name, values) for name, values in _facets_in(given)]
    clues += word_clues(given.get("q", ""))
    if hotel_ids is not None:
        clues.append(_at_hotels(hotel_ids))
    if given.keys() & {"start", "end"}:
        clues.append(_between(given.get("start", dt.date.min), given.get("end", dt.date.max)))
    return clues


def _facets_in(given: Mapping[str, Any]) -> Iterator[tuple[str, list[Any]]]:
    polarity = given.get("polarity")
    if "problem" in given:
        yield "tag", [problem_tag(given["problem"])]
    if "aspect" in given:
        yield "tag", opinion_tags(given["aspect"], given.get("topic"), polarity)
    elif polarity:
        yield "sign", [SIGNS[polarity]]
    if given.get("counts_as") in POLARITIES:
        yield "sentiment", [given["counts_as"]]
    for name, value in given.items():
        if name in (*SPLITS, "list") or (name, value) in _CONDITIONS:
            yield name, [value]


def shard_of(name: str, value: Any) -> int:
    """Return the number of the shard that holds a facet's bitmap."""
    return -1 - _FIRST_BITMAP - (zlib.crc32(ascii(folded(f"{name}={value}")).encode()) >> 2)


def _of_day(day: dt.date) -> tuple[int, int]:
    return divmod(day.toordinal(), 1 << _DAY_BITS)


def _of_hotel(pk: int) -> tuple[int, int]:
    value, shard = divmod(pk % (1 << VALUE_BITS + _HOTEL_BITS), 1 << _HOTEL_BITS)
    return _FIRST_HOTEL + shard, value


def _any_of(name: str, values: list[Any]) -> Clue:
    numbers = [shard_of(name, value) for value in values]
    return Clue(Q(number__in=numbers), lambda _, content: unpacked(content))


def _at_hotels(ids: Collection[int]) -> Clue:
    keys = list(map(_of_hotel, ids))
    size = max((value for _, value in keys), default=0) + 2  # The last stands for all higher ones.
    wanted: dict[int, Any] = defaultdict(lambda: np.zeros(size, np.bool_))
    for shard, value in keys:
        wanted[-1 - shard][value] = True

    def read(number: int, content: bytes) -> int:
        return bitmap_where(content, partial(wanted[number].take, mode="clip"))

    return Clue(Q(number__in=list(wanted)), read)


def _between(start: dt.date, end: dt.date) -> Clue:
    def read(number: int, content: bytes) -> int:
        first, last = (day.toordinal() - (-1 - number << _DAY_BITS) for day in (start, end))
        return bitmap_where(content, lambda values: (values >= first) & (values <= last))

    return Clue(Q(number__range=(-1 - _of_day(end)[0], -1 - _of_day(start)[0])), read)
