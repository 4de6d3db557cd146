"""Chooses the columns of a file of reviews by their headers and their values together."""

import re
import statistics
from collections.abc import Callable, Iterable, Sequence

from hotelplatform.intake.choosing import NameChooser
from hotelplatform.intake.columns import MOST, Column
from hotelplatform.intake.cues import has_cue, word_count
from hotelplatform.intake.rating_cells import is_site, scale_in_header
from hotelplatform.intake.shapes import header_key

BY_VALUES = ("hotel", "text", "date", "rating")  # Even where a usual name is there.
TITLE_WORDS = 8
NAME_WORDS = 5
NOT_TEXT = ("translation", "internal")


class ReviewChooser(NameChooser):
    """The values rule columns out, the header's words rank the rest, and a tie is a question."""

    def choose(self) -> None:
        # Where the usual names give the text, the file needs no guess at the lesser fields. Some of
        # those are part of a review's identity, so a guess would double what it stored before.
        self._is_usual = any(self.named.get(field) for field in self.layout.essential)
        self._is_usual |= any(field in self.found for field in self.layout.essential)
        for field in self.named.keys() - BY_VALUES:
            if not field.startswith("sub_ratings."):
                self.take_named(field)
        self._choose_hotel()
        self._choose_words()
        self._choose_dates()
        self._choose_rating()
        self._choose_details()
        self.is_sure &= self._is_usual

    def _is_open(self, field: str) -> bool:
        is_settled = field in self.given or field in self.found or field in self.doubts
        return field in self.layout.headers and not is_settled

    def _free(self, *also: str) -> list[Column]:
        """Gives the filled columns that no field has, or only one of `also`."""
        chosen = {**self.found, **self.doubts}
        used = {column for field in chosen.keys() - set(also) for column in chosen[field]}
        return [column for column in self.columns if column.values and column not in used]

    def _own(self, *also: str) -> list[Column]:
        return [column for column in self._free(*also) if not column.is_inherited]

    def _move(self, field: str, candidates: Sequence[Column]) -> None:
        """Gives a field its column, which a usual name may have given to another field."""
        for other in [name for name, had in self.found.items() if set(had) & set(candidates)]:
            del self.found[other]
        self.take(field, candidates)

    def _rank(self, field: str, column: Column) -> int:
        """Is 0 for a header that is not a usual name of the field."""
        return self.named.get(field, {}).get(column, -1) + 1

    @property
    def _hotel(self) -> Column | None:
        return next(iter(self.found.get("hotel", ())), None)

    def _choose_hotel(self) -> None:
        if not self._is_open("hotel"):
            return
        named = self.named.get("hotel", {})
        is_named = any(rank or (self._is_usual and "/" not in "".join(column.values[:1]))
                       for column, rank in named.items())  # fmt: skip
        free = self._free("title") if self._is_usual else self._free("title", "source")
        guesses = [] if is_named else _best(free, _hotel_evidence)
        if guesses:
            self._move("hotel", guesses)
        else:
            self.take_named("hotel")

    def _choose_words(self) -> None:
        for column in self._own():
            is_reply = column.says("reply") and (column.says("owner", "hotel") or column.replies)
            is_reply = is_reply or (column.replies >= MOST and not self._rank("text", column))
            if is_reply and column.is_prose and self._is_open("reply"):
                self.take("reply", [column])
        written = [column for column in self._own() if self._may_be_guests(column)]
        boxes = [c for c in written if not self._rank("text", c) and not c.says("detail", "rating")]
        disliked = [column for column in boxes if column.says("disliked")]
        liked = [column for column in boxes if column.says("liked") and column not in disliked]
        is_pair = (liked or "liked" in self.found) and (disliked or "disliked" in self.found)
        # The only text, under "Comments, or what could we improve?", holds praise as well.
        is_alone = sum(column.is_prose for column in written) == 1 and not self._is_usual
        if is_alone and not is_pair:
            disliked = [column for column in disliked if word_count(column.wording) < 3]
        if self._is_open("disliked"):
            self.take("disliked", [column for column in disliked if is_pair or column.is_prose])
        if is_pair and self._is_open("liked"):
            self.take("liked", liked)
        written = [column for column in written if column in self._free()]
        titles = [c for c in written if c.says("title") and c.length < 3 * TITLE_WORDS]
        if self._is_open("text"):
            self._choose_text([column for column in written if column not in titles])
        if self._is_open("liked") and self.found.keys() & {"text", "disliked"}:
            self.take("liked", [c for c in liked if c.is_prose and c in self._free()][:1])
        if not self._is_usual and self._is_open("title") and self.found.keys() & {"text", "liked"}:
            self.take("title", _best(titles, lambda column: column.variety)[:1])
        if self._is_open("reply"):
            replies = (c for c in self._own() if c.says("reply") and not c.says(*NOT_TEXT))
            self.take("reply", _best(replies, lambda c: c.is_prose and c.length)[:1])

    def _may_be_guests(self, column: Column) -> bool:
        if not column.is_words or self._rank("text", column):
            return column.is_words
        is_hotels_own = self._hotel and column.repeats_within(self._hotel) > 1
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
        return not is_a_name or (column.is_prose and column.length >= NAME_WORDS)

    def _choose_text(self, written: list[Column]) -> None:
        boxes = [column for field in ("liked", "disliked") for column in self.found.get(field, ())]
        named = self.named.get("text", {})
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
        if boxes and self._is_usual:
            prose = [column for column in prose if column in named]
        elif boxes:
            prose = [c for c in prose if c.says("text") or c.length >= TITLE_WORDS or c in named]
        longest = max((column.length for column in prose if column.is_prose), default=0)

        def evidence(column: Column) -> float:
            is_sentences = column.share(lambda value: value[-1] in ".。") >= MOST
            is_short = column.length < min(TITLE_WORDS, longest / (3 if is_sentences else 1.5))
            if is_short and column not in named and not (is_sentences and column.says("text")):
                return 0.5 + column.says("text")  # It is a title or a label beside the text.
            if column in named and (column.is_prose or column.length >= 2 or not longest):
                return 3 + named[column]
            if any(_is_in_language_of(column, other) for other in prose):
                return 1.6
            return 1 + column.is_prose * (0.75 + column.says("text") - column.says("detail") / 2)

        best = _best(prose, evidence)
        originals = [column for column in prose if column.says("original")]
        if len(originals) == 1 and len(others := [c for c in best if c not in originals]) <= 1:
            self.found["text"] = originals + others  # Some sites fill it only when they translate.
        elif (best and set(best) & set(named)) or not named:
            self.take("text", best)
        elif best and all(column.values for column in named):
            self.take("text", best)
            self.is_sure = False
        else:
            self.take_named("text")
        if not (boxes or best or named):  # In a survey, a response is the guest's.
            answers = [c for c in self._own("reply") if c.says("reply") and c.is_prose]
            self._move("text", [c for c in answers if not (c.replies or c.says("owner", "hotel"))])

    def _choose_dates(self) -> None:
        if not self._is_open("date"):
            return
        ranks = self.named.get("date", {}).items()
        if named := {c: rank for c, rank in ranks if c.is_dates and (rank or not _is_one_day(c))}:
            self.named["date"] = named
            self.take_named("date")
            if self._is_usual:
                return
        # A bare number, such as a booking's, is a day or a moment only if its header says so.
        dates = [c for c in self._own() if c.says("date", "written") or not c.share(_is_count)]
        dates = [column for column in dates if column.is_dates and not column.says("id")]
        dates = [column for column in dates if not column.says("other_date") and column.length < 9]
        stays = [c for c in dates if c.says("stay", "departure") and not c.says("written")]
        if self._is_open("date"):
            best = _best(set(dates) - set(stays), self._date_evidence)
            self.take("date", _latest(best))
        if self._is_open("date"):
            self.take_named("date")
        if not self._is_usual and self._is_open("stay_date"):
            self.take("stay_date", _best(stays, lambda column: 1 + column.says("stay"))[:1])

    def _date_evidence(self, column: Column) -> float:
        replies = self.found.get("reply", ())
        is_replys = column.says("owner", "hotel") or column.filled < 0.9
        is_replys = is_replys or any(reply.filled == column.filled for reply in replies)
        is_exports = _is_one_day(column) and not column.says("written")
        if is_exports or (column.says("reply") and is_replys):
            return 0
        against = column.says("edited") + column.says("reply") + 2 * column.says("guest", "stay")
        return 5 + 2 * column.says("written") - 1.5 * against + (column.filled > 0.9)

    def _choose_rating(self) -> None:
        if not self._is_open("rating"):
            return
        named = self.named.get("rating", {})
        numeric = [c for c in self._own() if c.is_ratings and (c in named or self._may_rate(c))]
        varied = [c for c in numeric if c.repeats_within(self._hotel) < 0]
        has_rival = any(
            c.says("rating", "overall") or (len(c.numbers) > 3 and _is_mostly_high(c))
            for c in varied
        )
        hotels_own = [c for c in numeric if c not in varied and self._is_hotels(c, has_rival)]
        for column in set(hotels_own) & set(named):
            self.notes.append(
                f"{column.header!r} is the same for all of a hotel's reviews, so it is not taken "
                "as the guest's rating."
            )
            del named[column]
            self.is_sure = False
        best = _best((c for c in numeric if c not in hotels_own), self._rating_evidence)
        if best and (best[0] in named or best[0].says("rating", "overall", "recommend")):
            self.take("rating", _mean_of_others(best) or best)
        elif any(not column.values or column.is_ratings for column in named) or not best:
            self.take_named("rating")
        elif likely := [
            column for column in best if column.states_scale or _is_mostly_high(column)
        ]:
            self.take("rating", _mean_of_others(likely) or likely)
        elif not self._is_usual:
            self.doubts["rating"] = best

    def _may_rate(self, column: Column) -> bool:
        """Judges a column of small numbers that has no usual name of the rating."""
        is_said = column.says("rating", "overall", "recommend")
        if self._part(column) or (column.says("scale") and len(set(column.numbers)) == 1):
            return False
        if column.says("count", "reply") and not (is_said and column.is_question):
            return False
        if column.says("id", "detail", "date") and not (is_said and max(column.numbers) <= 10):
            return False
        if column.states_scale or is_said:
            return max(column.numbers) > 1
        numbers = column.numbers
        is_row_number = len(numbers) > 2 and numbers == [
            numbers[0] + n for n in range(len(numbers))
        ]
        is_bare = column.share(lambda value: value[0].isdecimal() and len(value) <= 5) >= MOST
        return is_bare and 4 <= max(numbers) <= 10 and not is_row_number and column.filled >= 0.5

    def _is_hotels(self, column: Column, has_rival: bool) -> bool:
        """Tells a hotel's average or class from guests who agree, in a column that never varies."""
        repeats, numbers = column.repeats_within(self._hotel), set(column.numbers)
        if not self._rank("rating", column):
            is_guests = column.says("guest", "written", "overall") or column.states_scale
            if column.says("hotel", "average") or (
                repeats and not (is_guests or column.says("rating"))
            ):
                return True
        if has_rival and repeats:
            return True
        if any(2 * number % 1 for number in numbers):
            return repeats >= 2
        if len(numbers) > 1 or "star" in header_key(column.header):
            return repeats >= 4 and not (numbers == {5} and repeats < 20)
        return repeats >= 4 and any(number % 1 for number in numbers)

    def _rating_evidence(self, column: Column) -> float:
        if rank := self._rank("rating", column):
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

    def _part(self, column: Column) -> str:
        """Gives the sub-rating that the header names, if any."""
        parts = [field for field in self.layout.headers if field.startswith("sub_ratings.")]
        if named := next((field for field in parts if self._rank(field, column)), ""):
            return named
        if column.says("overall"):
            return ""
        cues = {field: "room" if field == "sub_ratings.room" else field for field in parts}
        order = sorted(cues, key=lambda field: cues[field] == "room")  # As in "room cleanliness".
        last = column.header.rpartition(".")[2]
        is_value = last != column.header and header_key(last) == "value" and column.says("parts")
        found = next((field for field in order if column.says(cues[field])), "")
        return found or ("sub_ratings.value" if is_value and parts else "")

    def _choose_details(self) -> None:
        for field in self.named:
            if field.startswith("sub_ratings."):
                self.take_named(field)
        texts = self.found.get("text", ())
        for ids in self.found.get("id", ()) if "id" not in self.given else ():
            is_shared = any(text.repeats_within(ids) < 0 for text in texts)
            if is_shared and ids.repeats_within(self._hotel) > 1:  # It is the hotel's.
                self.found.pop("id", None)
        rating = next(iter(self.found.get("rating", ())), None)
        # In a file of several sites, each one's scale depends on knowing them apart.
        has_high_ratings = rating and max(rating.numbers, default=0) > 5
        if self._is_open("source") and (not self._is_usual or has_high_ratings):
            sites = [column for column in self._own() if column.share(is_site) >= 0.5]
            self.take(
                "source",
                [c for c in sites if not self._is_usual or (rating and _splits(c, rating))][:1],
            )
        if self._is_usual and rating:
            return
        for column in self._own():
            if column.is_ratings and not column.says("id", "count", "hotel", "average"):
                if column.says("scale"):
                    field = "scale" if set(column.numbers) <= {5, 6, 7, 10, 20, 100} else ""
                else:
                    field = self._part(column) if max(column.numbers) <= 10 else ""
                if self._is_open(field):
                    self.take(field, [column])


def review_evidence(columns: Sequence[Column]) -> tuple[bool, int]:
    """Tells whether JSON records hold words, and how many of a text, date and rating they hold."""
    own = [column for column in columns if column.values and not column.is_inherited]
    own = [column for column in own if not column.says("reply")]
    has_text = any(c.is_prose or (c.is_words and c.says("text", "liked", "disliked")) for c in own)
    has_date = any(column.says("date", "written") and column.is_dates for column in own)
    has_rating = any(column.is_ratings and column.says("rating", "overall") for column in own)
    return has_text, has_text + has_date + has_rating


def _best(columns: Iterable[Column], evidence: Callable[[Column], float]) -> list[Column]:
    """Gives those with the most evidence, if any has some, in the file's order."""
    weighed = {column: evidence(column) for column in sorted(columns, key=lambda c: c.position)}
    most = max(weighed.values(), default=0)
    return [column for column, weight in weighed.items() if weight == most > 0]


def _hotel_evidence(column: Column) -> float:
    is_near = column.says("hotel", "name", "title") or column.is_inherited
    if not column.is_words or column.length > 10 or column.filled < 0.9:
        return 0
    if column.says("detail", "id", "rating", "reply", "description", "owner", "room"):
        return 0
    is_said = column.says("hotel")
    if (column.says("guest") and not is_said) or column.header == "parent.list":
        return 0
    repeats = column.variety <= 0.7 or column.is_inherited
    if column.is_prose and not repeats:
        return 0
    sounds_so = column.share(lambda value: has_cue(value, "hotel_value")) >= 0.5
    is_named = column.says("name", "title") and (is_said or column.is_inherited)
    is_asked = is_said and (word_count(column.wording) == 1 or column.says("which"))
    is_verdicts = not sounds_so and column.share(lambda value: has_cue(value, "verdict")) >= 0.5
    if is_named or (is_asked and not column.says("guest") and not is_verdicts):
        return 2 + is_said + sounds_so
    return sounds_so and (is_said or repeats) and 1 + is_near / 2


def _is_in_language_of(column: Column, other: Column) -> bool:
    """Tells a translation by the language code after its header, as in "body_en"."""
    return bool(re.fullmatch(rf"{re.escape(other.header)}\W*_?[a-zA-Z]{{2}}\W*", column.header))


def _is_one_day(column: Column) -> bool:
    return len(column.values) > 2 and len(set(column.days)) == 1


def _is_count(value: str) -> bool:
    return value.replace(".", "", 1).isdecimal() and len(value.partition(".")[0]) > 4


def _is_label(column: Column) -> bool:
    return not column.says("text") or column.length < 4


def _holds(whole: Column, part: Column) -> bool:
    """Tells whether one column repeats another within its own values."""
    pairs = zip(whole.cells, part.cells, strict=True)
    return sum(bool(inner) and inner[:40] in outer for outer, inner in pairs) > len(part.values) / 2


def _latest(dates: list[Column]) -> list[Column]:
    """A review is written after the stay, so it has the date that is last on every row."""
    rows = [days for days in zip(*(column.days for column in dates), strict=True) if all(days)]
    for at, column in enumerate(dates):
        if rows and all(days[at] == max(days) for days in rows):
            return [column]
    return dates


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


def _splits(sites: Column, rating: Column) -> bool:
    """Tells whether the ratings of a site fit a smaller scale than the whole file would get."""
    tops: dict[str, float] = {}
    for site, given in zip(sites.cells, rating.ratings, strict=True):
        if given:
            tops[site] = max(tops.get(site, 0), given[0])
    return min(tops.values()) <= 6
