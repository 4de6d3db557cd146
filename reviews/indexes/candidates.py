"""Finds reviews through the search index.

The index only rules reviews out. The database still tests the others, called candidates, and all
reviews that are not indexed. So a result never depends on how much of the index is built.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet

from hotelplatform.accounts.models import Organisation
from hotelplatform.api.paging import Window
from hotelplatform.common.bulk import listed
from reviews.indexes.facets import shard_of
from reviews.indexes.segments import newest_id
from reviews.indexes.shards import EVERY_PLACE, LAST_PLACE, PLACES, Clue, places_in, unpacked
from reviews.models import SEGMENT_BITS, ListEntry, Review, SearchSegment, SearchShard

FEW = 100  # So many candidates are tested sooner than another clue is read.
MANY_UNKNOWN = PLACES // 8  # With more, a segment is read sooner as a range than id by id.
MAX_BATCH = 5000
FIRST_SEGMENTS = 4


class _Segment(NamedTuple):
    pk: int
    number: int
    revision: int
    has_words: bool
    has_facets: bool
    changed: bytes

    def unknown(self, clue: Clue) -> int:
        """Return the places that the clue's shards say nothing about."""
        if clue.is_of_words:
            return 0 if self.has_words else EVERY_PLACE
        return unpacked(self.changed) if self.has_facets else EVERY_PLACE


@dataclass(frozen=True)
class Candidates:
    bitmaps: dict[int, int]  # By segment number. In any other segment, every review is a candidate.

    @property
    def count(self) -> int:
        return sum(bitmap.bit_count() for bitmap in self.bitmaps.values())

    def __contains__(self, pk: int) -> bool:
        bitmap = self.bitmaps.get(pk >> SEGMENT_BITS)
        return bitmap is None or bool(bitmap & 1 << (pk & LAST_PLACE))

    def ids(self, *, is_reversed: bool = False) -> Iterator[int]:
        """Yield the candidates of the indexed segments in order."""
        for number, bitmap in sorted(self.bitmaps.items(), reverse=is_reversed):
            if bitmap:
                ids = places_in(bitmap) + (number << SEGMENT_BITS)
                yield from ids[:: -1 if is_reversed else 1].tolist()

    def unindexed(self, first: int, last: int, field: str = "pk") -> Q:
        """Return the condition that an id lies between these two, and in no indexed segment."""
        ranges = []
        for number in sorted(self.bitmaps):
            ranges.append((first, min((number << SEGMENT_BITS) - 1, last)))
            first = max(first, number + 1 << SEGMENT_BITS)
        ranges.append((first, last))
        conditions = [(f"{field}__range", ends) for ends in ranges if ends[0] <= ends[1]]
        return Q(*conditions, _connector="OR") or Q(pk__in=[])

    def condition(self, field: str) -> Q:
        """Return the condition that a review's id is a candidate's. It suits a small `count`."""
        return Q((f"{field}__in", listed(list(self.ids())))) | self.unindexed(0, newest_id(), field)


def candidates_for(organisation: Organisation, clues: Sequence[Clue]) -> Candidates:
    return Candidates(_narrowed(_segments_of(organisation) if clues else [], clues))


def list_sizes(organisation: Organisation, names: Collection[str]) -> Counter[str]:
    """Count whole lists, mostly in the index. It misses that entries go with their assignee."""
    segments = [segment for segment in _segments_of(organisation) if segment.has_facets]
    changed = {segment.pk: unpacked(segment.changed) for segment in segments}
    lists, sizes = {shard_of("list", name): name for name in names}, Counter[str]()
    shards = SearchShard.objects.filter(segment__in=listed(changed), number__in=listed(lists))
    for segment, number, content in shards.values_list("segment", "number", "content"):
        sizes[lists[number]] += (unpacked(content) & ~changed[segment]).bit_count()
    others = Candidates({segment.number: changed[segment.pk] for segment in segments})
    entries = ListEntry.objects.of(organisation).filter(list__in=names)
    if segments and others.count <= MAX_BATCH and _intact(segments) == segments:
        entries = entries.filter(others.condition("review__pk"))
    else:
        sizes.clear()
    return sizes + Counter(dict(entries.values_list("list").annotate(count=Count("*"))))


def passing(reviews: QuerySet[Review], ids: Iterable[int], count: int) -> list[int]:
    """Return the first `count` of the ids that are among the reviews, testing few others."""
    found: list[int] = []
    ids, size = iter(ids), min(count + count // 4, MAX_BATCH)
    while len(found) < count and (batch := list(islice(ids, size))):
        passed = set(reviews.filter(pk__in=listed(batch)).values_list("pk", flat=True))
        found += [pk for pk in batch if pk in passed]
        size = min(3 * size, MAX_BATCH)
    return found[:count]


def ids_in_window(
    organisation: Organisation,
    reviews: QuerySet[Review],
    clues: Sequence[Clue],
    window: Window,
    if_unindexed: Q,
) -> list[int]:
    """Return the ids on a page of the reviews, which all fit the clues and `if_unindexed`."""
    first, last, count, is_reversed = window
    last, indexed = min(last, newest_id()), Candidates({})
    numbers = range(first >> SEGMENT_BITS, (last >> SEGMENT_BITS) + 1)
    segments = [segment for segment in _segments_of(organisation) if segment.number in numbers]

    def candidates() -> Iterator[int]:
        """Read more segments only while the page is not full."""
        left, size = iter(segments[:: -1 if is_reversed else 1]), FIRST_SEGMENTS
        while group := list(islice(left, size)):
            bitmaps, size = _narrowed(group, clues), 8 * size
            indexed.bitmaps.update(bitmaps)
            yield from Candidates(bitmaps).ids(is_reversed=is_reversed)

    found = passing(reviews, (pk for pk in candidates() if first <= pk <= last), count)
    if len(found) == count:
        first, last = (found[-1], last) if is_reversed else (first, found[-1])
    others = reviews.filter(indexed.unindexed(first, last), if_unindexed)
    found += others.order_by("-pk" if is_reversed else "pk").values_list("pk", flat=True)[:count]
    return sorted(found, reverse=is_reversed)[:count]


def _segments_of(organisation: Organisation) -> list[_Segment]:
    rows = SearchSegment.objects.of(organisation).order_by("number").values_list(*_Segment._fields)
    return [_Segment(*row) for row in rows]


def _narrowed(segments: list[_Segment], clues: Sequence[Clue]) -> dict[int, int]:
    """Return the candidates by segment number, but leave out segments that are mostly unknown."""
    if not segments:
        return {}
    left = {segment.pk: EVERY_PLACE for segment in segments}
    unknown: dict[int, int] = defaultdict(int)
    for clue in clues:
        having = _read(clue, [pk for pk, bitmap in left.items() if bitmap])
        for segment in segments:
            unknown[segment.pk] |= (places := segment.unknown(clue))
            left[segment.pk] &= having[segment.pk] | places
        if sum(bitmap.bit_count() for bitmap in left.values()) <= FEW:
            break
    return {
        segment.number: left[segment.pk]
        for segment in _intact(segments)
        if (left[segment.pk] & unknown[segment.pk]).bit_count() <= MANY_UNKNOWN
    }


def _intact(segments: list[_Segment]) -> list[_Segment]:
    """Leave out the segments that were emptied while their shards were read."""
    stored = SearchSegment.objects.filter(pk__in=listed([segment.pk for segment in segments]))
    revisions = dict(stored.values_list("pk", "revision"))
    return [segment for segment in segments if revisions.get(segment.pk) == segment.revision]


def _read(clue: Clue, segments: list[int]) -> dict[int, int]:
    having: dict[int, int] = defaultdict(int)
    shards = SearchShard.objects.filter(clue.shards, segment__in=listed(segments))
    for segment, number, content in shards.values_list("segment", "number", "content"):
        having[segment] |= clue.read(number, bytes(content))
    return having
