"""Chooses the column of the guest's rating, and tells it from a hotel's own and from counts."""

import re
import statistics
from functools import partial
from itertools import pairwise

from hotelplatform.intake.cells.ratings import scale_in_header
from hotelplatform.intake.columns.choosing import ValueChooser, best_of
from hotelplatform.intake.columns.profiles import MOST, Column
from hotelplatform.intake.files.cues import header_key, word_count
from mlcore.messages import Message

# How often a value must repeat within a hotel before it counts as the hotel's own. Guests often
# agree on a top mark, less often on another, and hardly ever on the likes of 4.3.
REPEATS_OF_TOP, REPEATS_OF_OTHER, REPEATS_OF_MEAN = 20, 4, 2
# The evidence for a column with a usual name. A named mean loses to a clearly worded header.
NAMED, NAMED_MEAN = 5, 3.75
HIGH_MEAN, HIGH_BEST = 0.6, 0.8  # As shares of the scale, which guests' ratings reach.
LOW_MEAN = 0.45  # As a share of the scale, which counts of nights or guests stay below.
SENTENCE_WORDS = 5  # A header with as many mentions days, nights or numbers in passing.
ZERO_SHARE = 0.25  # A column with as many zeros counts something, such as votes.
ROUNDING = 0.11  # How far an overall rating may lie from the mean of its parts.
_FEW_FIGURES = re.compile(r"(?:\D{0,12}\d\d?(?!\d)){1,3}\D{0,12}")  # As in "5 üzerinden 4".


def choose_rating(chooser: ValueChooser) -> None:
    if not chooser.is_open("rating"):
        return
    named = chooser.named.get("rating", {})
    numeric = [
        column
        for column in chooser.own()
        if column.is_ratings and (column in named or _may_rate(chooser, column))
    ]
    varied = [column for column in numeric if column.repeats_within(chooser.hotel) < 0]
    has_rival = any(
        _says_rating(column) or (len(column.numbers) > 3 and _is_mostly_high(column))
        for column in varied
    )
    hotels_own = [
        column
        for column in numeric
        if column not in varied and _is_hotels(chooser, column, has_rival)
    ]
    for column in set(hotels_own) & set(named):
        chooser.notes.append(
            Message(
                "{header!r} is the same for all of a hotel's reviews, so it is not taken "
                "as the guest's rating.",
                header=column.header,
            )
        )
        del named[column]
        chooser.is_sure = False
    best = best_of(
        (column for column in numeric if column not in hotels_own),
        partial(_rating_evidence, chooser),
    )
    if best and (best[0] in named or is_headed_as_rating(best[0])):
        chooser.take("rating", _mean_of_others(best) or best)
    elif any(not column.values or column.is_ratings for column in named) or not best:
        chooser.take_named("rating")
    else:
        _choose_by_values(chooser, best)


def _choose_by_values(chooser: ValueChooser, best: list[Column]) -> None:
    """Choose among numbers whose headers say nothing, and ask if any other could be the rating."""
    if any(column.states_scale or _is_mostly_high(column) for column in best):
        likely = [
            column for column in best if column.states_scale or _mean_share(column) > LOW_MEAN
        ]
        unread = [
            column
            for column in chooser.own()
            if column.says("rating") and not (column.is_ratings or column.is_dates)
            if column.share(_FEW_FIGURES.fullmatch) >= MOST and not best[0].states_scale
        ]
        chooser.take("rating", (_mean_of_others(likely) or likely) + unread)
    elif chooser.is_usual:
        chooser.note_unused(Message("rating"), best[0])
    else:
        chooser.doubts["rating"] = best


def is_headed_as_rating(column: Column) -> bool:
    """Tell whether the header speaks of a rating, asks for one, or gives a scale that fits."""
    return _says_rating(column) or column.says("recommend") or _fits_header_scale(column)


def _says_rating(column: Column) -> bool:
    if column.says("rating", "judging"):
        return True
    # "Total" alone is the overall rating, but "total comments" is a count.
    is_sum = column.says("sum") and word_count(column.wording) > 1
    return column.says("overall") and not is_sum


def _fits_header_scale(column: Column) -> bool:
    return 1 < max(column.numbers) <= (scale_in_header(column.wording) or 0)


def _may_rate(chooser: ValueChooser, column: Column) -> bool:
    """Judge a column of small numbers that has no usual name of the rating."""
    is_said, numbers = is_headed_as_rating(column), column.numbers
    is_sentence = column.is_question or word_count(column.wording) >= SENTENCE_WORDS
    if sub_rating_of(chooser, column) or (column.says("scale") and len(set(column.numbers)) == 1):
        return False
    if column.says("aspect") and not column.says("overall", "hotel", "recommend", "stay"):
        return False
    is_stars = column.says("stars") and max(numbers) <= 5  # As in "number of stars".
    if column.says("count", "reply") and not (is_stars or (is_said and is_sentence)):
        return False
    if column.says("id", "detail", "date") and not (is_said and max(numbers) <= 10):
        return False
    if column.states_scale or _fits_header_scale(column):
        return True
    is_tally = max(numbers) <= 5 and numbers.count(0) >= ZERO_SHARE * len(numbers)
    if is_tally and not column.says("rating"):
        return False
    if column.says("recommend") and max(numbers) <= 3:  # These are its groups, or yes and no.
        return False
    if is_said or column.says("sum"):
        return is_said and 1 < max(numbers) <= (100 if column.says("rating") else 10)
    is_row_number = len(numbers) > 2 and all(
        later == earlier + 1 for earlier, later in pairwise(numbers)
    )
    is_bare = column.share(lambda value: value[0].isdecimal() and len(value) <= 5) >= MOST
    return is_bare and 4 <= max(numbers) <= 10 and not is_row_number and column.filled >= 0.5


def _is_hotels(chooser: ValueChooser, column: Column, has_rival: bool) -> bool:
    """Tell a hotel's average or class from guests who agree, in a column that never varies."""
    repeats, numbers = column.repeats_within(chooser.hotel), set(column.numbers)
    if not chooser.rank("rating", column):
        is_guests = column.says("guest", "written", "overall") or column.states_scale
        if column.says("hotel", "average") or (
            repeats and not (is_guests or column.says("rating"))
        ):
            return True
    if has_rival and repeats:
        return True
    has_mean = any(2 * number % 1 for number in numbers)  # Guests give whole or half points.
    if column.states_scale:  # That is how a review gives its rating.
        return repeats >= REPEATS_OF_TOP and has_mean
    if has_mean:
        return repeats >= REPEATS_OF_MEAN
    if len(numbers) > 1 or "star" in header_key(column.header):
        needed = REPEATS_OF_TOP if numbers == {5} else REPEATS_OF_OTHER
        return repeats >= needed and max(numbers) > 2 and min(numbers) >= 2
    return repeats >= REPEATS_OF_OTHER and any(number % 1 for number in numbers)


def _rating_evidence(chooser: ValueChooser, column: Column) -> float:
    if rank := chooser.rank("rating", column):
        # Beside "user rating", a "rating" such as 4.3 is a mean, and one of 0.9 a model's.
        is_mean = column.share(lambda value: re.fullmatch(r"\d[.,]\d*[1-46-9]", value)) >= MOST
        return NAMED_MEAN if is_mean or max(column.numbers) <= 1 else NAMED + rank
    is_stated = column.states_scale or _fits_header_scale(column)
    if _says_rating(column):
        evidence = 3 if column.says("rating", "overall") else 2.5  # "How was ..." is of anything.
        is_of_stay = column.says("guest", "stay", "text") and not column.says("average", "aspect")
        evidence += column.says("overall") + is_of_stay
    else:
        evidence = 1 + column.says("recommend") + (is_stated and column.says("stay", "text"))
    return evidence + is_stated / 2 - column.says("average") / 2


def sub_rating_of(chooser: ValueChooser, column: Column) -> str:
    """Return the sub-rating that the header names, if any."""
    parts = [field for field in chooser.layout.headers if field.startswith("sub_ratings.")]
    if named := next((field for field in parts if chooser.rank(field, column)), ""):
        return named
    if column.says("overall", "recommend"):
        return ""
    cues = {field: "room" if field == "sub_ratings.room" else field for field in parts}
    order = sorted(cues, key=lambda field: cues[field] == "room")  # As in "room cleanliness".
    last = column.header.rpartition(".")[2]
    is_value = last != column.header and header_key(last) == "value" and column.says("parts")
    found = [field for field in order if column.says(cues[field])]
    if len(found) > 2:  # A question that lists several parts is about the whole.
        return ""
    return next(iter(found), "") or ("sub_ratings.value" if is_value and parts else "")


def _is_mostly_high(column: Column) -> bool:
    """Tell ratings, which gather near the top of their scale, from counts, which stay near 1."""
    return _mean_share(column) >= HIGH_MEAN and max(column.numbers) >= HIGH_BEST * _top(column)


def _mean_share(column: Column) -> float:
    return statistics.fmean(column.numbers) / _top(column)


def _top(column: Column) -> int:
    return 5 if max(column.numbers) <= 5 else 10


def _mean_of_others(columns: list[Column]) -> list[Column]:
    """Find an overall rating that is worked out from three or more parts."""
    rows = [row for row in zip(*(column.ratings for column in columns), strict=True) if all(row)]
    if len(columns) < 4 or len(rows) < 3:
        return []
    means = [statistics.fmean(rating[0] for rating in row) for row in rows]
    close = [
        column
        for at, column in enumerate(columns)
        if all(abs(row[at][0] - mean) < ROUNDING for row, mean in zip(rows, means, strict=True))
    ]
    return close if len(close) == 1 else []
