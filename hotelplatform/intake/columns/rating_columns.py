"""Chooses the column of the guest's rating, and tells it from a hotel's own and from counts."""

import re
import statistics
from functools import partial
from itertools import pairwise

from hotelplatform.intake.cells.ratings import scale_in_header
from hotelplatform.intake.columns.choosing import ValueChooser, best_of
from hotelplatform.intake.columns.profiles import MOST, Column
from hotelplatform.intake.files.cues import header_key


def choose_rating(chooser: ValueChooser) -> None:
    if not chooser.is_open("rating"):
        return
    named = chooser.named.get("rating", {})
    numeric = [c for c in chooser.own() if c.is_ratings and (c in named or _may_rate(chooser, c))]
    varied = [c for c in numeric if c.repeats_within(chooser.hotel) < 0]
    has_rival = any(
        c.says("rating", "overall") or (len(c.numbers) > 3 and _is_mostly_high(c)) for c in varied
    )
    hotels_own = [c for c in numeric if c not in varied and _is_hotels(chooser, c, has_rival)]
    for column in set(hotels_own) & set(named):
        chooser.notes.append(
            f"{column.header!r} is the same for all of a hotel's reviews, so it is not taken "
            "as the guest's rating."
        )
        del named[column]
        chooser.is_sure = False
    best = best_of((c for c in numeric if c not in hotels_own), partial(_rating_evidence, chooser))
    if best and (best[0] in named or best[0].says("rating", "overall", "recommend")):
        chooser.take("rating", _mean_of_others(best) or best)
    elif any(not column.values or column.is_ratings for column in named) or not best:
        chooser.take_named("rating")
    elif likely := [column for column in best if column.states_scale or _is_mostly_high(column)]:
        chooser.take("rating", _mean_of_others(likely) or likely)
    elif not chooser.is_usual:
        chooser.doubts["rating"] = best


def _may_rate(chooser: ValueChooser, column: Column) -> bool:
    """Judges a column of small numbers that has no usual name of the rating."""
    is_said = column.says("rating", "overall", "recommend")
    if sub_rating_of(chooser, column) or (column.says("scale") and len(set(column.numbers)) == 1):
        return False
    if column.says("count", "reply") and not (is_said and column.is_question):
        return False
    if column.says("id", "detail", "date") and not (is_said and max(column.numbers) <= 10):
        return False
    if column.states_scale or is_said:
        return (
            1 < max(column.numbers) <= (100 if column.says("rating") else 10) or column.states_scale
        )
    numbers = column.numbers
    is_row_number = len(numbers) > 2 and all(b == a + 1 for a, b in pairwise(numbers))
    is_bare = column.share(lambda value: value[0].isdecimal() and len(value) <= 5) >= MOST
    return is_bare and 4 <= max(numbers) <= 10 and not is_row_number and column.filled >= 0.5


def _is_hotels(chooser: ValueChooser, column: Column, has_rival: bool) -> bool:
    """Tells a hotel's average or class from guests who agree, in a column that never varies."""
    repeats, numbers = column.repeats_within(chooser.hotel), set(column.numbers)
    if not chooser.rank("rating", column):
        is_guests = column.says("guest", "written", "overall") or column.states_scale
        if column.says("hotel", "average") or (
            repeats and not (is_guests or column.says("rating"))
        ):
            return True
    if has_rival and repeats:
        return True
    if column.states_scale:  # That is how a review gives its rating.
        return repeats >= 20 and any(2 * number % 1 for number in numbers)
    if any(2 * number % 1 for number in numbers):
        return repeats >= 2
    if len(numbers) > 1 or "star" in header_key(column.header):
        return repeats >= (20 if numbers == {5} else 4) and max(numbers) > 2 <= min(numbers)
    return repeats >= 4 and any(number % 1 for number in numbers)


def _rating_evidence(chooser: ValueChooser, column: Column) -> float:
    if rank := chooser.rank("rating", column):
        # Beside "user rating", a "rating" such as 4.3 is a mean, and one of 0.9 a model's.
        is_mean = column.share(lambda value: re.fullmatch(r"\d[.,]\d*[1-46-9]", value)) >= MOST
        return 3.75 if is_mean or max(column.numbers) <= 1 else 5 + rank
    is_stated = column.states_scale or bool(scale_in_header(column.wording))
    is_rating = column.says("rating", "overall")
    evidence = (
        1 + 2 * is_rating + column.says("overall") + column.says("recommend") * (not is_rating)
    )
    evidence += is_rating and column.says("guest", "stay", "text")
    return evidence + is_stated / 2 - column.says("average") / 2


def sub_rating_of(chooser: ValueChooser, column: Column) -> str:
    """Gives the sub-rating that the header names, if any."""
    parts = [field for field in chooser.layout.headers if field.startswith("sub_ratings.")]
    if named := next((field for field in parts if chooser.rank(field, column)), ""):
        return named
    if column.says("overall"):
        return ""
    cues = {field: "room" if field == "sub_ratings.room" else field for field in parts}
    order = sorted(cues, key=lambda field: cues[field] == "room")  # As in "room cleanliness".
    last = column.header.rpartition(".")[2]
    is_value = last != column.header and header_key(last) == "value" and column.says("parts")
    found = next((field for field in order if column.says(cues[field])), "")
    return found or ("sub_ratings.value" if is_value and parts else "")


def _is_mostly_high(column: Column) -> bool:
    """Ratings gather near the top of their scale; nights and guests gather near 1."""
    top = 5 if max(column.numbers) <= 5 else 10
    return statistics.fmean(column.numbers) >= 0.6 * top and max(column.numbers) >= 0.8 * top


def _mean_of_others(columns: list[Column]) -> list[Column]:
    """Finds an overall rating that is worked out from three or more parts."""
    rows = [row for row in zip(*(column.ratings for column in columns), strict=True) if all(row)]
    if len(columns) < 4 or len(rows) < 3:
        return []
    means = [statistics.fmean(rating[0] for rating in row) for row in rows]
    close = [
        column
        for at, column in enumerate(columns)
        if all(abs(row[at][0] - mean) < 0.11 for row, mean in zip(rows, means, strict=True))
    ]
    return close if len(close) == 1 else []
