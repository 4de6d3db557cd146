"""Decides which stored or deleted review each incoming review is, if any.

An id decides first, unless what the rows say shows that it now names another review. A review
with no usable id is matched by its source, date and words.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from django.db.models import Exists, OuterRef

from hotelplatform.common.bulk import listed
from reviews.identity import Traits, traits_of
from reviews.models import Erased, Review
from reviews.storing.first_erasures import FirstErasures
from reviews.storing.look_alikes import Key, LookAlikes

Incoming = tuple[int, dict[str, Any]]  # A hotel's id, and the values that were given.

_COUNTER = re.compile(r"\D{0,20}\d{1,7}")  # Such as 17 or R-0017.
ENOUGH_STRANGERS = 3
STRANGER_SHARE = 1 / 3


class Origin(Enum):
    FILE = auto()  # Its ids may only number its rows, and it may overlap other files.
    PARTNER = auto()  # Its ids are certain, and a review without one is always new.
    OTHER_HOTEL = auto()  # Its ids may be equal by chance.


@dataclass(slots=True)
class Match:
    hotel: int
    values: dict[str, Any]
    traits: Traits
    identity: str
    review: Review | None = None
    is_deleted: bool = False

    @property
    def is_new(self) -> bool:
        return not (self.review or self.is_deleted)

    def drop_id(self) -> None:
        self.values = {name: value for name, value in self.values.items() if name != "external_id"}
        self.traits, self.identity = self.traits._replace(id_key=""), ""


class Matcher:
    """A matcher serves one table or request, whose look-alikes are all separate reviews."""

    def __init__(self, origin: Origin) -> None:
        self.origin = origin
        self.ids_number_rows = False
        self._look_alikes, self._first_erasures = LookAlikes(), FirstErasures()

    def match(self, incoming: Sequence[Incoming]) -> list[Match]:
        """Match one batch. Call it under the organisation's lock."""
        matches = []
        for hotel, values in incoming:
            traits = traits_of(values)
            matches.append(Match(hotel, values, traits, traits.identity(hotel)))
        self._match_ids(matches)
        self._first_erasures.load({match.hotel for match in matches})
        for match in matches:
            if self._first_erasures.hold(match.hotel, match.values) and match.is_new:
                match.is_deleted = True
        unmatched = [match for match in matches if match.is_new]
        if self.origin is Origin.PARTNER:
            _match_erasures(unmatched)
        else:
            self._match_contents(unmatched)
        return matches

    def set_aside(self, reviews: Sequence[int]) -> None:
        """Keep reviews that came from this table from matching its later rows."""
        self._look_alikes.taken.update(reviews)

    def _match_ids(self, matches: list[Match]) -> None:
        identities = listed([match.identity for match in matches if match.identity])
        known: dict[str, Review | Erased] = {}
        for model in () if self.ids_number_rows else (Erased, Review):
            known |= {row.identity: row for row in model.objects.filter(identity__in=identities)}
        found = [
            (match, row, traits)
            for match in matches
            if (row := known.get(match.identity)) and (traits := _traits_of(row, match))
        ]
        if self.origin is Origin.FILE and _number_rows([(new, old) for new, _, old in found]):
            self.ids_number_rows = True
        if self.ids_number_rows:
            for match in matches:
                match.drop_id()
            return
        for match, row, traits in found:
            if isinstance(row, Erased) and not _is_counter(match):
                match.is_deleted = True
            elif self._is_another_review(match, traits):
                match.drop_id()
                continue
            elif isinstance(row, Erased):
                match.is_deleted = True
            else:
                match.review = row
            self._look_alikes.taken.add(-row.pk if match.is_deleted else row.pk)

    def _is_another_review(self, match: Match, old: Traits) -> bool:
        new = match.traits
        if self.origin is Origin.OTHER_HOTEL:
            return new.fingerprint(0) != old.fingerprint(0)
        is_reworded = _differ(new.wording, old.wording) and not match.values.get("is_translation")
        return self.origin is Origin.FILE and is_reworded and _differ(new.date, old.date)

    def _match_contents(self, matches: list[Match]) -> None:
        if not matches:
            return
        sought = [(match, match.traits.fingerprint(match.hotel)) for match in matches]
        undated = Review.objects.filter(hotel__in={match.hotel for match in matches}, date=None)
        if undated.exists():
            # An earlier import of the same reviews may have had no dates.
            sought += [
                (match, match.traits._replace(date="").fingerprint(match.hotel))
                for match in matches
                if match.traits.date and match.traits.wording
            ]
        self._look_alikes.load({fingerprint for _, fingerprint in sought})
        taken: dict[int, tuple[Match, Key]] = {}
        for exactly in (True, False):
            for match, fingerprint in sought:
                if id(match) not in taken and (
                    key := self._look_alikes.take(fingerprint, match.traits, exactly=exactly)
                ):
                    taken[id(match)] = match, key
        reviews = Review.objects.in_bulk([key for _, key in taken.values() if key > 0])
        for match, key in taken.values():
            match.review = reviews.get(key)
            match.is_deleted = match.review is None


def _traits_of(row: Review | Erased, match: Match) -> Traits | None:
    """Return the stored row's traits, without hashing it again if it is unchanged, as most are."""
    return match.traits if row.fingerprint == match.traits.fingerprint(match.hotel) else row.traits


def _match_erasures(matches: list[Match]) -> None:
    """Keep out what was deleted, unless look-alikes of it show that guests often write so."""
    fingerprints = [match.traits.fingerprint(match.hotel) for match in matches]
    is_common = Exists(Review.objects.filter(fingerprint=OuterRef("fingerprint")))
    for erased in Erased.objects.filter(~is_common, fingerprint__in=fingerprints):
        for match, fingerprint in zip(matches, fingerprints, strict=True):
            if fingerprint == erased.fingerprint and (old := erased.traits):
                match.is_deleted |= match.traits.may_be(old.details, bool(old.id_key))


def _number_rows(pairs: list[tuple[Match, Traits]]) -> bool:
    """Say whether a batch's ids only count its rows, from what was stored under the same ids."""
    pairs = [(match, old) for match, old in pairs if _is_counter(match)]
    stored_wordings = {old.wording for _, old in pairs}
    strangers, is_any_redated = 0, False
    for match, old in pairs:
        new = match.traits
        if match.values.get("is_translation") or (new.wording and new.wording == old.wording):
            continue
        is_redated, is_rerated = _differ(new.date, old.date), _differ(new.rating, old.rating)
        is_reworded = _differ(new.wording, old.wording)
        # An edit keeps its date, and does not take another stored review's words.
        has_moved = is_reworded and (new.wording in stored_wordings or not new.date)
        if is_redated or is_rerated or has_moved:
            strangers += 1
            is_any_redated |= is_redated and (is_rerated or new.wording != old.wording)
    is_plain = is_any_redated or strangers >= ENOUGH_STRANGERS
    return is_plain and strangers >= STRANGER_SHARE * len(pairs)


def _is_counter(match: Match) -> bool:
    return bool(_COUNTER.fullmatch(match.values["external_id"]))


def _differ(new: object, old: object) -> bool:
    """Say whether both are stated and are not equal."""
    return new not in ("", None) and old not in ("", None) and new != old
