"""Indexes reviews by their grams, so that a search for a rare word need not read every text.

The first bits of a gram's hash choose its shard, and the others are the value of its postings. A
common gram has a bitmap of its own instead, which is smaller.
"""

from itertools import islice, zip_longest

import numpy as np
from django.db.models import Q, QuerySet

from reviews.indexes.grams import HASH_BITS, grams_in, longest_grams
from reviews.indexes.shards import (
    LAST_PLACE,
    PLACES,
    VALUE_BITS,
    Clue,
    Shard,
    bitmap_of,
    bitmap_where,
    packed,
    posting_shards,
    unpacked,
)
from reviews.models import SEGMENT_BITS, TEXT_FIELDS, Review

COMMON = PLACES // 64  # From so many reviews, a gram's postings are larger than its packed bitmap.
MAX_GRAMS = 6
TEXTS_AT_ONCE = 250
_FIRST_BITMAP = 1 << (HASH_BITS - VALUE_BITS)


def word_shards(reviews: QuerySet[Review]) -> list[Shard]:
    """Index the reviews of one segment."""
    rows = reviews.values_list("pk", *TEXT_FIELDS).iterator(TEXTS_AT_ONCE)
    parts = [np.empty(0, np.uint64)]
    while batch := list(islice(rows, TEXTS_AT_ONCE)):
        hashes, owners = grams_in([" ".join(row[1:]) for row in batch])
        places = np.array([row[0] & LAST_PLACE for row in batch], np.uint64)
        keys = np.sort(hashes << SEGMENT_BITS | places[owners])
        parts += [keys[:1], keys[1:][keys[1:] != keys[:-1]]]
    keys = np.concatenate(parts)
    parts.clear()
    keys.sort()
    is_rare, bitmaps = np.ones(len(keys), np.bool_), []
    # A common gram's keys are such a long run that one of these samples falls within it.
    for gram in np.unique(keys[::COMMON] >> SEGMENT_BITS):
        start, end = keys.searchsorted([gram << SEGMENT_BITS, gram + 1 << SEGMENT_BITS])
        if end - start >= COMMON:
            is_rare[start:end] = False
            bitmap = bitmap_of(keys[start:end] & LAST_PLACE)
            bitmaps.append((_FIRST_BITMAP + int(gram), packed(bitmap)))
    return posting_shards(keys[is_rare]) + bitmaps


def word_clues(words: str) -> list[Clue]:
    """Return clues for a few grams: each word's first, then each one's last, then the others."""
    ordered = [grams[:1] + grams[:0:-1] for grams in map(longest_grams, words.split())]
    grams = dict.fromkeys(gram for turn in zip_longest(*ordered) for gram in turn if gram)
    return [_clue(gram) for gram in islice(grams, MAX_GRAMS)]


def _clue(gram: int) -> Clue:
    shard, value = divmod(gram, 1 << VALUE_BITS)

    def read(number: int, content: bytes) -> int:
        if number == shard:
            return bitmap_where(content, lambda values: values == value)
        return unpacked(content)

    return Clue(Q(number__in=[shard, _FIRST_BITMAP + gram]), read, is_of_words=True)
