"""Builds the search index in the background, where it slows no import, and notes what outdates it.

A `SearchSegment` covers an organisation's reviews in one range of ids. Words seldom change, so a
change empties their part of it. Facets change often, so a segment only notes which reviews have.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from django.db import transaction
from django.db.models import Count, F, Max, Q
from django.utils import timezone

from hotelplatform.accounts.models import Organisation
from hotelplatform.common.bulk import insert_rows, listed
from reviews.indexes.facets import facet_shards
from reviews.indexes.shards import LAST_PLACE, Shard, bitmap_of, packed, unpacked
from reviews.indexes.words import word_shards
from reviews.models import SEGMENT_BITS, ListEntry, Review, SearchSegment, SearchShard
from reviews.results.active_models import active_models_of
from reviews.results.queries import review_results

MIN_REVIEWS = 1000  # Fewer in a segment are searched as quickly without an index.
QUIET_FOR = dt.timedelta(seconds=30)  # So a segment is not indexed again after each scored chunk.


def note_changes(organisation: Organisation, ids: Sequence[int]) -> None:
    """Have searches test these reviews themselves, until their facets are indexed again."""
    places = defaultdict(list)
    for pk in ids:
        places[pk >> SEGMENT_BITS].append(pk & LAST_PLACE)
    segments = SearchSegment.objects.of(organisation).filter(number__in=listed(places))
    for pk, number, changed in segments.values_list("pk", "number", "changed"):
        SearchSegment.objects.filter(pk=pk).update(
            changed=packed(unpacked(changed) | bitmap_of(places[number])),
            changed_at=timezone.now(),
            changes=F("changes") + 1,
        )


def build_search_index(quiet_for: dt.timedelta = QUIET_FOR) -> None:
    """Index the ranges of ids that have filled up, and those whose reviews have changed."""
    latest = SearchSegment.objects.aggregate(number=Max("number"))["number"] or 0
    for number in range(latest, newest_id() >> SEGMENT_BITS):
        _add_segments(number)
    is_quiet = Q(changed_at__lte=timezone.now() - quiet_for)
    lacks_facets = is_quiet | Q(has_facets=False, changed_at=None)
    segments = SearchSegment.objects.select_related("organisation")
    for due, build in ((lacks_facets, _index_facets), (Q(has_words=False), _index_words)):
        for pk in segments.filter(due).order_by("number").values_list("pk", flat=True):
            if segment := segments.filter(due, pk=pk).first():
                build(segment)


def newest_id() -> int:
    return Review.with_expiring.aggregate(pk=Max("pk"))["pk"] or 0


@cache
def _add_segments(number: int) -> None:
    reviews = Review.with_expiring.filter(pk__range=_ends(number))
    counts = reviews.values_list("organisation").annotate(count=Count("*"))
    large = [pk for pk, count in counts if count >= MIN_REVIEWS]
    for organisation in Organisation.objects.filter(pk__in=large):
        with transaction.atomic():
            organisation.lock()  # An import may still be storing reviews with these ids.
            SearchSegment.objects.get_or_create(organisation=organisation, number=number)


def _index_words(segment: SearchSegment) -> None:
    reviews = Review.with_expiring.of(segment.organisation)
    shards = word_shards(reviews.filter(pk__range=_ends(segment.number)))
    with transaction.atomic():
        segment.organisation.lock()
        unchanged = SearchSegment.objects.filter(pk=segment.pk, revision=segment.revision)
        if unchanged.filter(has_words=False).update(has_words=True):
            _store(segment, shards)


def _index_facets(segment: SearchSegment) -> None:
    organisation, ends = segment.organisation, _ends(segment.number)
    results = review_results(organisation, active_models_of(organisation), with_expiring=True)
    # Asked for the organisation's entries, SQLite would read all of them.
    entries = ListEntry.objects.filter(review__pk__range=ends)
    shards = facet_shards(results.filter(pk__range=ends), entries)
    with transaction.atomic():
        organisation.lock()
        unchanged = SearchSegment.objects.filter(pk=segment.pk, changes=segment.changes)
        if unchanged.update(has_facets=True, changed=b"", changed_at=None):
            SearchShard.objects.filter(segment=segment, number__lt=0).delete()
            _store(segment, shards)


def _store(segment: SearchSegment, shards: list[Shard]) -> None:
    rows = [(segment.pk, *shard) for shard in shards]
    insert_rows(SearchShard._meta.db_table, ("segment_id", "number", "content"), rows)


def _ends(number: int) -> tuple[int, int]:
    return number << SEGMENT_BITS, number << SEGMENT_BITS | LAST_PLACE
