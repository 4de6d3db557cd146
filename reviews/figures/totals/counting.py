"""Counts reviews by hotel, and by hotel and group, in forms that can be added and subtracted.

A hotel is known here by its *place* in a list of hotels. A group is the reviews of one source and
language, and a *cell* is one hotel's group.
"""

import hashlib

import numpy as np

from reviews.figures.problem_counts import NAMED_PROBLEMS, PROBLEM_TAGS
from reviews.figures.scored_reviews import ScoredReviews

COUNTED = (
    *("scored", "positive", "rated", "pending", "lukewarm", "complaining"),
    *("read", "worded", "answered"),
)
BITS = len(COUNTED) + len(NAMED_PROBLEMS)
GROUP_BITS = 42  # A cell's key holds its hotel's place above so many bits of its group's hash.
OUTCOMES = ("rating", "positive")

# What one review adds to the totals.
ENTRY = np.dtype(
    [("cell", "<i8"), ("stars", "<f8"), ("day", "<i4"), ("bits", "u1", ((BITS + 7) // 8,))]
)
# A hotel's totals. All are floats, so that they can be added as one row of a matrix.
TOTALS = np.dtype(
    [(name, "<f8") for name in COUNTED]
    + [("problems", "<f8", (len(NAMED_PROBLEMS),))]
    + [(name, "<f8") for name in ("reviews", "stars", "squares")]
)
WIDTH = TOTALS.itemsize // 8
# For each of OUTCOMES, a cell has the number of values, their sum and the sum of their squares.
CELL = np.dtype([("cell", "<i8"), ("moments", "<f8", (len(OUTCOMES), 3))])


def entries_of(reviews: ScoredReviews, place: int = 0) -> np.ndarray:
    entries, (groups, codes) = np.zeros(len(reviews), ENTRY), reviews.groups()
    hashes = np.array([_hash(source, language) for source, language in groups], np.int64)
    entries["cell"] = cell_keys(place, hashes[codes])
    entries["stars"], entries["day"] = reviews["stars"], reviews["day"]
    problems = reviews.tagged(PROBLEM_TAGS) & reviews["read"]
    entries["bits"] = np.packbits(np.vstack([*(reviews[mark] for mark in COUNTED), problems]), 0).T
    return entries


def cell_keys(places: np.ndarray | int, cells: np.ndarray) -> np.ndarray:
    """Return the keys of the same groups at other hotels."""
    return np.asarray(places << GROUP_BITS | cells & (1 << GROUP_BITS) - 1)


def places_of(rows: np.ndarray) -> np.ndarray:
    return np.asarray(rows["cell"] >> GROUP_BITS)


def count_by_hotel(entries: np.ndarray, hotels: int) -> np.ndarray:
    """Return a matrix with each hotel's TOTALS in a row."""
    places, stars = places_of(entries), entries["stars"]
    bits = np.unpackbits(np.ascontiguousarray(entries["bits"])).view(bool)
    entry, column = np.divmod(np.flatnonzero(bits), 8 * ENTRY["bits"].itemsize)
    counts = np.bincount(places[entry] * WIDTH + column, minlength=hotels * WIDTH)
    totals = counts.reshape(hotels, WIDTH).astype(float)
    for at, values in enumerate((None, stars, stars**2), BITS):
        totals[:, at] = np.bincount(places, values, hotels)
    return totals


def named(totals: np.ndarray) -> np.ndarray:
    return totals.view(TOTALS)[:, 0]


def cells_of(entries: np.ndarray) -> np.ndarray:
    """Return a CELL for each review. `summed` joins them."""
    cells, stars = np.zeros(len(entries), CELL), entries["stars"]
    scored, positive, rated = np.unpackbits(entries["bits"][:, :1], 1).T[:3]
    cells["cell"] = entries["cell"]
    cells["moments"][:, 0] = np.column_stack([rated, stars, stars**2])
    cells["moments"][:, 1] = np.column_stack([scored, positive, positive])
    return cells


def summed(cells: np.ndarray) -> np.ndarray:
    """Add up the cells that have the same key, and sort them by it."""
    keys, codes = np.unique(cells["cell"], return_inverse=True)
    sums = np.zeros(len(keys), CELL)
    sums["cell"], sums["moments"] = keys, sums_by(codes, len(keys), cells["moments"])
    return sums


def sums_by(owners: np.ndarray, count: int, moments: np.ndarray) -> np.ndarray:
    """Add up the cells' moments for each of `count` owners."""
    sums = np.zeros((count, *moments.shape[1:]))
    for at in np.ndindex(moments.shape[1:]):
        sums[:, *at] = np.bincount(owners, moments[:, *at], count)
    return sums


def _hash(source: str, language: str) -> int:
    digest = hashlib.sha256(f"{language} {source.lower()}".encode()).digest()
    return int.from_bytes(digest[:7])
