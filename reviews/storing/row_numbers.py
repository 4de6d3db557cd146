"""Judges ids that may only number a file's rows, and name other reviews in the next file."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from reviews.identity import COUNTER, Traits

HIGHEST_START = 3  # The first rows may have been taken out.
SPREAD = 1.25  # So may some others.
LONG_RUN = 1000  # A long file may count down, so that its first batch is far from 1.
FEW = 2  # So few changed rows are taken for edits, as nothing more can be told from them.


class Pair(NamedTuple):
    """An incoming review, and the stored one that has the same id."""

    hotel: int
    new: Traits
    old: Traits
    is_dated_by_day: bool


def count_rows(ids: Iterable[str]) -> bool:
    """Say whether a file's first ids run 1, 2, 3 and so on, in any order."""
    counters = [COUNTER.fullmatch(external_id) for external_id in ids]
    numbers = [int(counter[1]) for counter in counters if counter]
    if not numbers or len(numbers) < len(counters):
        return False
    is_dense = max(numbers) - min(numbers) <= SPREAD * len(numbers)
    return is_dense and (min(numbers) <= HIGHEST_START or len(numbers) >= LONG_RUN)


def still_name_the_same_reviews(pairs: Sequence[Pair]) -> bool:
    """Say whether the changed rows are edits, and not other reviews under the old numbers."""
    prints = [(p.new.fingerprint(p.hotel), p.old.fingerprint(p.hotel)) for p in pairs]
    changed = [(new, old) for new, old in prints if new != old]
    if {new for new, _ in changed} & {old for _, old in changed}:  # The rows have shifted.
        return False
    if not changed or len(pairs) <= FEW:
        return True
    telling = [pair for pair in pairs if pair.new.wording or pair.old.wording] or pairs
    do_dates_vary = len({pair.new.date for pair in pairs}) > 1

    def agrees(pair: Pair) -> bool:
        new, old = pair.new, pair.old
        if new.wording and new.wording == old.wording:
            return True
        if new.date and old.date:
            return new.date == old.date and pair.is_dated_by_day and do_dates_vary
        return not new.wording and bool(old.wording)  # The file only adds ratings, say.

    return 2 * sum(map(agrees, telling)) >= len(telling)
