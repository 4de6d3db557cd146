"""Chooses the columns of a review's date and of the stay's date.

It tells them from the dates of a reply, a booking or the export itself.
"""

from functools import partial

from hotelplatform.intake.columns.choosing import ValueChooser, best_of
from hotelplatform.intake.columns.formats import RANKS
from hotelplatform.intake.columns.profiles import Column
from hotelplatform.intake.files.cues import word_count

DATED = ("date", "written", "stay", "departure")
DATE_WORDS = 9  # A cell with as many is a text that mentions a date.
NEARLY_ALL = 0.9  # Every review has a date, but only some have a reply.
# The evidence for a column of dates: a base, and what its header's words add or take away.
BASE, FOR_WRITTEN, AGAINST = 5, 2, 1.5


def choose_dates(chooser: ValueChooser) -> None:
    if not chooser.is_open("date"):
        return
    ranks = chooser.named.get("date", {}).items()
    if named := {
        column: rank
        for column, rank in ranks
        if column.is_dates and (rank or not _is_one_day(column))
    }:
        chooser.named["date"] = named
        chooser.take_named("date")
        if max(named.values()) < RANKS["!"]:
            _ask_about_later_dates(chooser)
        if chooser.is_usual:
            return
    # A bare number, such as a booking's, is a day or a moment only if its header says so.
    dates = [
        column for column in chooser.own() if column.says(*DATED) or not column.share(_is_count)
    ]
    dates = [column for column in dates if column.is_dates and not column.says("id")]
    dates = [
        column for column in dates if not column.says("other_date") and column.length < DATE_WORDS
    ]
    stays = [
        column
        for column in dates
        if column.says("stay", "departure") and not column.says("written")
    ]
    if chooser.is_open("date"):
        best = best_of(set(dates) - set(stays), partial(_date_evidence, chooser))
        chooser.take("date", _latest(best))
    if chooser.is_open("date"):
        chooser.take_named("date")
    if not chooser.is_usual and chooser.is_open("date"):
        _ask_about_replies_dates(chooser, [column for column in dates if column not in stays])
    if not chooser.is_usual and chooser.is_open("stay_date"):
        chooser.take("stay_date", best_of(stays, lambda column: 1 + column.says("stay"))[:1])


def _ask_about_later_dates(chooser: ValueChooser) -> None:
    """Ask if a plain "Date" may be the stay's, as a later column says when the guest wrote."""
    taken = chooser.found.get("date", [])[:1]
    later = [
        column
        for column in chooser.own()
        if column.says("written") and not chooser.rank("date", column) and column.is_dates
        if not column.says("id", "reply", "owner", "edited", "other_date", "stay", "departure")
        if _is_on_every_review(chooser, column) and _latest([*taken, column]) == [column]
    ]
    if taken and later:
        chooser.doubts["date"] = chooser.found.pop("date") + later


def _ask_about_replies_dates(chooser: ValueChooser, dates: list[Column]) -> None:
    """Ask before going without a date, as a "response" on every row may be the guest's own."""
    if possible := [
        column
        for column in dates
        if _is_on_every_review(chooser, column)
        if not (_is_one_day(column) or column.says("owner", "hotel"))
    ]:
        chooser.doubts["date"] = possible


def _date_evidence(chooser: ValueChooser, column: Column) -> float:
    replies = chooser.found.get("reply", ())
    is_full = _is_on_every_review(chooser, column)
    is_of_reply = column.says("owner", "hotel") or not is_full
    is_of_reply = is_of_reply or any(reply.filled == column.filled for reply in replies)
    is_of_export = _is_one_day(column) and not column.says("written")
    if is_of_export or (column.says("reply") and is_of_reply):
        return 0
    against = column.says("edited") + column.says("reply") + 2 * column.says("guest", "stay")
    is_plain = column.says("date") and word_count(column.wording) == 1  # Such as "Fecha".
    return BASE + is_plain / 2 + FOR_WRITTEN * column.says("written") - AGAINST * against + is_full


def _is_on_every_review(chooser: ValueChooser, column: Column) -> bool:
    """Judge by the rows with a guest's words, as a footer or a section's heading has no date."""
    words = [text for field in chooser.layout.essential for text in chooser.found.get(field, ())]
    return min(map(column.covers, words), default=0) > NEARLY_ALL or column.filled > NEARLY_ALL


def _is_one_day(column: Column) -> bool:
    return len(column.values) > 2 and len(set(column.days)) == 1


def _is_count(value: str) -> bool:
    return value.replace(".", "", 1).isdecimal() and len(value.partition(".")[0]) > 4


def _latest(dates: list[Column]) -> list[Column]:
    """Prefer the column that is latest on every row, as a review is written after the stay."""
    rows = [days for days in zip(*(column.days for column in dates), strict=True) if all(days)]
    for at, column in enumerate(dates):
        if rows and all(days[at] == max(days) for days in rows):
            return [column]
    return dates
