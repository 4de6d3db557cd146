"""Chooses the columns of a guest's words, and tells them from replies, names and translations."""

import re

from hotelplatform.intake.columns.choosing import ValueChooser, best_of
from hotelplatform.intake.columns.formats import USUAL_RANK
from hotelplatform.intake.columns.profiles import MOST, Column
from hotelplatform.intake.files.cues import word_count
from mlcore.messages import Message

TITLE_WORDS = 8
NOT_TEXT = ("translation", "internal")
# The evidence that a column is the text, from the weakest to the strongest.
SHORT, WORDS, TRANSLATED, PROSE, NAMED = 0.5, 1, 1.6, 1.75, 3


def choose_words(chooser: ValueChooser) -> None:
    for column in chooser.own():
        is_reply = column.says("reply") and (column.says("owner", "hotel") or column.replies)
        is_reply = is_reply or (column.replies >= MOST and not chooser.rank("text", column))
        if is_reply and column.is_prose and chooser.is_open("reply"):
            chooser.take("reply", [column])
    written = [column for column in chooser.own() if _may_be_guests(chooser, column)]
    boxes = [
        column
        for column in written
        if not chooser.rank("text", column) and not column.says("detail")
        if not column.says("rating") or (column.is_prose and word_count(column.wording) <= 3)
    ]
    disliked = [column for column in boxes if column.says("disliked")]
    liked = [column for column in boxes if column.says("liked") and column not in disliked]
    is_pair = (liked or "liked" in chooser.found) and (disliked or "disliked" in chooser.found)
    # The only text, under "Comments, or what could we improve?", holds praise as well.
    is_alone = sum(column.is_prose for column in written) == 1 and not chooser.is_usual
    if is_alone and not is_pair:
        disliked = [column for column in disliked if word_count(column.wording) < 3]
    if chooser.is_open("disliked"):
        chooser.take("disliked", [column for column in disliked if is_pair or column.is_prose])
    if is_pair and chooser.is_open("liked"):
        chooser.take("liked", liked)
    written = [column for column in written if column in chooser.free()]
    titles = [
        column for column in written if column.says("title") and column.length < 3 * TITLE_WORDS
    ]
    if chooser.is_open("text"):
        _choose_text(chooser, [column for column in written if column not in titles])
    if chooser.is_open("liked") and chooser.found.keys() & {"text", "disliked"}:
        chooser.take(
            "liked",
            [column for column in liked if column.is_prose and column in chooser.free()][:1],
        )
    if (
        not chooser.is_usual
        and chooser.is_open("title")
        and chooser.found.keys() & {"text", "liked"}
    ):
        chooser.take("title", best_of(titles, lambda column: column.variety)[:1])
    if chooser.is_open("reply"):
        replies = (
            column
            for column in chooser.own()
            if column.says("reply") and not column.says(*NOT_TEXT)
        )
        chooser.take(
            "reply", best_of(replies, lambda column: column.is_prose and column.length)[:1]
        )
    _ask_about_unused_sentences(chooser, written)


def _ask_about_unused_sentences(chooser: ValueChooser, written: list[Column]) -> None:
    """Name the unused columns that may hold guests' words, and ask if none would be stored."""
    fields = chooser.layout.essential
    if "text" in chooser.given or any(field in chooser.doubts for field in fields):
        return
    unused = [column for column in written if column.is_sentences and column in chooser.free()]
    if any(map(chooser.is_filled, fields)):
        for column in unused:
            chooser.note_unused(Message("text"), column)
    elif not chooser.is_usual:
        chooser.take("text", unused)
    elif unused:
        chooser.doubts["text"] = unused + chooser.found.pop("text", [])


def _may_be_guests(chooser: ValueChooser, column: Column) -> bool:
    if not column.is_words or chooser.rank("text", column):
        return column.is_words
    is_hotels_own = chooser.hotel and column.repeats_within(chooser.hotel) > 1
    if is_hotels_own or column.replies >= MOST or column.is_dates:
        return False
    if column.says(*NOT_TEXT) and not column.says("original"):
        return False
    if column.is_question:
        return column.is_prose or not column.says("name")
    if column.says("reply", "owner"):
        return False
    if column.says("description") and column.says("hotel", "room", "guest"):
        return False
    is_a_name = column.says("name") or (
        column.says("guest", "id") and not column.says("text", "title", "liked", "disliked")
    )
    return not is_a_name or column.is_sentences


def _choose_text(chooser: ValueChooser, written: list[Column]) -> None:
    boxes = [column for field in ("liked", "disliked") for column in chooser.found.get(field, ())]
    named = chooser.named.get("text", {})
    prose = [
        column
        for column in written
        if column in named
        or (
            (column.is_prose or (column.says("text") and column.length >= 2))
            and not (column.says("detail", "room", "date") and _is_label(column))
            and not any(_holds(column, box) for box in boxes)
        )
    ]
    if boxes and chooser.is_usual:
        prose = [column for column in prose if column in named]
    elif boxes:
        prose = [
            column
            for column in prose
            if column.says("text") or column.length >= TITLE_WORDS or column in named
        ]
    longest = max((column.length for column in prose if column.is_prose), default=0)

    def evidence(column: Column) -> float:
        has_full_stops = column.share(lambda value: value[-1] in ".。") >= MOST
        is_short = column.length < min(TITLE_WORDS, longest / (3 if has_full_stops else 1.5))
        if is_short and column not in named and not (has_full_stops and column.says("text")):
            return SHORT + column.says("text")  # It is a title or a label beside the text.
        if column in named and (column.is_prose or column.length >= 2 or not longest):
            return NAMED + named[column]
        if any(_is_in_language_of(column, other) for other in prose):
            return TRANSLATED
        if column.is_sentences and _says_guests_words(column):
            return NAMED + USUAL_RANK  # Beside it, a plain "Comments" may be the staff's.
        return PROSE + column.says("text") - column.says("detail") / 2 if column.is_prose else WORDS

    best = best_of(prose, evidence)
    best = [column for column in best if not any(_follows_up(column, other) for other in best)]
    originals = [column for column in prose if column.says("original")]
    if (
        len(originals) == 1
        and len(others := [column for column in best if column not in originals]) <= 1
    ):
        chooser.found["text"] = originals + others  # Some sites fill it only when they translate.
    elif (best and set(best) & set(named)) or not named:
        chooser.take("text", best)
    elif best and all(column.values for column in named):
        chooser.take("text", best)
        chooser.is_sure = False
    else:
        chooser.take_named("text")
    if not (boxes or best or named):  # In a survey, a response is the guest's.
        answers = [
            column for column in chooser.own("reply") if column.says("reply") and column.is_prose
        ]
        chooser.move(
            "text",
            [column for column in answers if not (column.replies or column.says("owner", "hotel"))],
        )


def _follows_up(notes: Column, words: Column) -> bool:
    """Tell the staff's notes, which stand beside only some reviews and are less like a guest's."""
    is_beside_some = words.covers(notes) == 1 and notes.covers(words) <= MOST
    likeness = [column.says("guest") + column.is_punctuated for column in (notes, words)]
    return is_beside_some and likeness[0] < likeness[1]


def _is_in_language_of(column: Column, other: Column) -> bool:
    """Tell a translation by the language code after its header, as in "body_en"."""
    rest = column.header.removeprefix(other.header)
    return rest != column.header and bool(re.fullmatch(r"\W*_?[a-zA-Z]{2}\W*", rest))


def _says_guests_words(column: Column) -> bool:
    return column.says("guest") and column.says("text") and not column.says("detail", "rating")


def _is_label(column: Column) -> bool:
    return not column.says("text") or column.length < 4


def _holds(whole: Column, part: Column) -> bool:
    """Tell whether one column repeats another within its own values."""
    pairs = zip(whole.cells, part.cells, strict=True)
    return sum(bool(inner) and inner[:40] in outer for outer, inner in pairs) > len(part.values) / 2
