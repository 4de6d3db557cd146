"""Chooses the column that names each review's hotel."""

from hotelplatform.intake.cells.ratings import is_site
from hotelplatform.intake.columns.choosing import ValueChooser, best_of
from hotelplatform.intake.columns.profiles import MOST, Column
from hotelplatform.intake.files.cues import has_cue, word_count

HOTEL_WORDS = 10  # At most, in a hotel's name.
HOTEL_VARIETY = 0.7  # At most this share of a column of hotels is distinct.
TWO_MEANINGS = ("source", "sub_ratings.location")


def choose_hotel(chooser: ValueChooser) -> None:
    if not chooser.is_open("hotel"):
        return
    named = chooser.named.get("hotel", {})
    is_path = any("/" in value for column in named for value in column.values[:1])
    is_named = any(named.values()) or (named and chooser.is_usual and not is_path)
    free = chooser.free("title") if chooser.is_usual else chooser.free("title", "source")
    guesses = [] if is_named else best_of(free, _hotel_evidence)
    if guesses:
        chooser.move("hotel", guesses)
    else:
        chooser.take_named("hotel")


def _hotel_evidence(column: Column) -> float:
    is_near = column.says("hotel", "name", "title") or column.is_inherited
    if not column.is_words or column.length > HOTEL_WORDS or column.filled < MOST:
        return 0
    if column.says("detail", "id", "rating", "reply", "description", "owner", "room"):
        return 0
    is_said = column.says("hotel") or (column.says("sub_ratings.location") and column.says("name"))
    if (column.says("guest") and not is_said) or column.header == "parent.list":
        return 0
    repeats = column.variety <= HOTEL_VARIETY or column.is_inherited
    if column.is_prose and not repeats:
        return 0
    has_hotel_words = column.share(lambda value: has_cue(value, "hotel_value")) >= 0.5
    is_named = column.says("name", "title") and (is_said or column.is_inherited)
    is_asked = is_said and (word_count(column.wording) == 1 or column.says("which"))
    is_verdicts = (
        not has_hotel_words and column.share(lambda value: has_cue(value, "verdict")) >= 0.5
    )
    if is_named or (is_asked and not column.says("guest") and not is_verdicts):
        return 2 + is_said + has_hotel_words
    return has_hotel_words and (is_said or repeats) and 1 + is_near / 2


def possible_hotels(chooser: ValueChooser) -> list[Column]:
    """Return the likeliest unused columns of names that recur, for a file with no hotel header."""
    if not chooser.is_open("hotel"):
        return []
    # "Site" and "Location" are the usual names of other fields.
    named = [column for column in chooser.free(*TWO_MEANINGS) if column.says("outlet")]
    return best_of({*chooser.free(), *named}, _name_evidence)


def _name_evidence(column: Column) -> float:
    if not column.is_words or column.length > HOTEL_WORDS or column.filled < MOST:
        return 0
    if column.variety > HOTEL_VARIETY or column.is_dates or column.is_ratings:
        return 0
    if column.share(is_site) or column.share(lambda value: has_cue(value, "verdict")) >= 0.5:
        return 0
    if column.says("detail", "guest", "owner", "room", "reply", "rating", "staff"):
        return 0
    # "Lisbon" or "Young couple" is a hotel's name only if the header suggests so.
    is_capitalised = not column.share(lambda value: value.split()[-1].islower())
    is_names = is_capitalised and column.length >= 1.5 and not column.says("stay")
    return 2 * column.says("outlet", "hotel") + is_names
