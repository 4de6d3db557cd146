"""Packs and unpacks the two forms of a `SearchShard`.

A review's place is the position of its id in its segment. A bitmap is a set of places, with one bit
for each, and is a plain integer in memory. A posting is a value of 18 bits followed by a place.
"""

import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Q
from numpy.typing import NDArray

from reviews.models import SEGMENT_BITS

PLACES = 1 << SEGMENT_BITS
LAST_PLACE = PLACES - 1
EVERY_PLACE = (1 << PLACES) - 1
VALUE_BITS = 32 - SEGMENT_BITS

Shard = tuple[int, bytes]  # Its number and its content.


class Clue(NamedTuple):
    """Says where the index lists the reviews that can meet one condition."""

    shards: Q
    read: Callable[[int, bytes], int]  # It turns one of those shards into a bitmap.
    is_of_words: bool = False


def bitmap_of(places: Any) -> int:
    is_set = np.zeros(PLACES, np.bool_)
    is_set[places] = True
    return int.from_bytes(np.packbits(is_set, bitorder="little").tobytes(), "little")


def places_in(bitmap: int) -> NDArray[np.intp]:
    return np.flatnonzero(np.unpackbits(np.frombuffer(_bytes(bitmap), np.uint8), bitorder="little"))


def packed(bitmap: int) -> bytes:
    return zlib.compress(_bytes(bitmap), 1) if bitmap else b""


def unpacked(content: bytes | memoryview) -> int:
    return int.from_bytes(zlib.decompress(content), "little") if content else 0


def posting_shards(keys: NDArray[np.uint64]) -> list[Shard]:
    """Divide sorted keys into shards. A key is a shard's number followed by a posting."""
    parts = np.split(keys, np.flatnonzero(np.diff(keys >> 32)) + 1)
    return [(int(part[0]) >> 32, part.astype("<u4").tobytes()) for part in parts if len(part)]


def bitmap_where(content: bytes, is_wanted: Callable[[NDArray[np.uint32]], Any]) -> int:
    """Return the places of those postings whose value is wanted."""
    postings = np.frombuffer(content, "<u4")
    places = postings[is_wanted(postings >> SEGMENT_BITS)] & LAST_PLACE
    return bitmap_of(places) if len(places) else 0


def _bytes(bitmap: int) -> bytes:
    return bitmap.to_bytes(PLACES // 8, "little")
