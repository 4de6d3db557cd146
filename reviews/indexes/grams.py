"""Hashes the short runs of characters, or grams, by which a search finds words inside texts.

A gram is one or two Chinese, Japanese or Korean characters, or up to four others, without a space.
A text that contains a word, in any letter case, has all of the word's grams. The hashes are stored,
so changing them needs a migration that deletes every `SearchSegment`.
"""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

HASH_BITS = 28
_FIRST_WIDE = 0x2E80
_LONGEST_WIDE, _LONGEST = 2, 4
_MIX = np.uint64(0x9E3779B97F4A7C15)

Numbers = NDArray[np.uint64]


def folded(text: str) -> str:
    # Going down and then up joins all the forms of a letter. It leaves Turkish İ with a loose dot.
    return text.lower().upper().replace("\u0307", "")


def grams_in(texts: Sequence[str]) -> tuple[Numbers, Numbers]:
    """Return the hash of each gram, and the index of its text. Longer grams come later."""
    spaced = [folded(text) + " " for text in texts]
    encoded = "".join([*spaced, " " * _LONGEST]).encode("utf-32-le", "surrogatepass")
    codes = np.frombuffer(encoded, "<u4").astype(np.uint64)
    is_wide = codes >= _FIRST_WIDE
    owners = np.repeat(np.arange(len(texts), dtype=np.uint64), [len(text) for text in spaced])
    starts = np.flatnonzero(codes > ord(" "))
    mixed = codes[starts] * _MIX
    found = [(mixed, owners[starts])]
    for length in range(1, _LONGEST):
        ends = starts + length
        goes_on = (codes[ends] > ord(" ")) & (is_wide[ends] == is_wide[starts])
        if length >= _LONGEST_WIDE:
            goes_on &= ~is_wide[starts]
        starts, mixed = starts[goes_on], (mixed + codes[ends])[goes_on] * _MIX
        found.append((mixed, owners[starts]))
    mixed, owners = map(np.concatenate, zip(*found, strict=True))
    return ((mixed ^ (mixed >> 32)) * _MIX >> (64 - HASH_BITS)).view(np.uint64), owners


def longest_grams(word: str) -> list[int]:
    """Return the hashes of those of the word's grams that lie within no other."""
    found = []
    for is_wide, letters in groupby(folded(word), lambda letter: ord(letter) >= _FIRST_WIDE):
        run = "".join(letters)
        count = max(len(run) - (_LONGEST_WIDE if is_wide else _LONGEST) + 1, 1)
        found += grams_in([run])[0][-count:].tolist()
    return found
