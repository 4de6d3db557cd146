"""Chooses the columns of a review's date and of the stay's."""

from functools import partial

from hotelplatform.intake.columns.choosing import ValueChooser, best_of
from hotelplatform.intake.columns.profiles import Column

DATED = ("date", "written", "stay", "departure")


def choose_dates(chooser: ValueChooser) -> None:
    if not chooser.is_open("date"):
        return
    ranks = chooser.named.get("date", {}).items()
    if named := {c: rank for c, rank in ranks if c.is_dates and (rank or not _is_one_day(c))}:
        chooser.named["date"] = named
        chooser.take_named("date")
        if chooser.is_usual:
            return
    # A bare number, such as a booking's, is a day or a moment only if its header says so.
    dates = [c for c in chooser.own() if c.says(*DATED) or not c.share(_is_count)]
    dates = [column for column in dates if column.is_dates and not column.says("id")]
    dates = [column for column in dates if not column.says("other_date") and column.length < 9]
    stays = [c for c in dates if c.says("stay", "departure") and not c.says("written")]
    if chooser.is_open("date"):
        best = best_of(set(dates) - set(stays), partial(_date_evidence, chooser))
        chooser.take("date", _latest(best))
    if chooser.is_open("date"):
        chooser.take_named("date")
    if not chooser.is_usual and chooser.is_open("stay_date"):
        chooser.take("stay_date", best_of(stays, lambda column: 1 + column.says("stay"))[:1])


def _date_evidence(chooser: ValueChooser, column: Column) -> float:
    replies = chooser.found.get("reply", ())
    is_replys = column.says("owner", "hotel") or column.filled < 0.9
    is_replys = is_replys or any(reply.filled == column.filled for reply in replies)
    is_exports = _is_one_day(column) and not column.says("written")
    if is_exports or (column.says("reply") and is_replys):
        return 0
    against = column.says("edited") + column.says("reply") + 2 * column.says("guest", "stay")
    return 5 + 2 * column.says("written") - 1.5 * against + (column.filled > 0.9)


def _is_one_day(column: Column) -> bool:
    return len(column.values) > 2 and len(set(column.days)) == 1


def _is_count(value: str) -> bool:
    return value.replace(".", "", 1).isdecimal() and len(value.partition(".")[0]) > 4


def _latest(dates: list[Column]) -> list[Column]:
    """A review is written after the stay, so it has the date that is last on every row."""
    rows = [days for days in zip(*(column.days for column in dates), strict=True) if all(days)]
    for at, column in enumerate(dates):
        if rows and all(days[at] == max(days) for days in rows):
            return [column]
    return dates
