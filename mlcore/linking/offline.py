"""Finds places in a text by a gazetteer, which is a list of known names, with no server."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple, Self

from mlcore.errors import UserError
from mlcore.linking.cues import follows_any_cue, precedes_cue
from mlcore.linking.entities import Entity
from mlcore.linking.matching import PhraseFinder
from mlcore.linking.words import Phrase, Words, split

VERSION = 1  # Raise it when a recorded gazetteer would link the same text differently.


class Needs(StrEnum):
    """Says what a mention must show to count, since some names are also ordinary words."""

    NOTHING = "nothing"
    CAPITAL = "capital"
    CAPITAL_AND_CUE = "capital and cue"


class Entry(NamedTuple):
    entity: Entity | None  # None hides the words inside it: "breakfast bar" is no bar.
    needs: Needs = Needs.NOTHING


class OfflineLinker:
    def __init__(self, gazetteer: Mapping[Phrase, Entry]) -> None:
        self._gazetteer = gazetteer
        self._finder = PhraseFinder(gazetteer)

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        if record.get("version") != VERSION:
            raise UserError("This model's entity linker is of another version. Train it again.")
        entities = {iri: Entity(iri, label) for iri, label in record["labels"].items()}
        gazetteer = {
            tuple(phrase.split(" ")): Entry(entities.get(iri), Needs(needs))
            for phrase, iri, needs in record["phrases"]
        }
        return cls(gazetteer)

    def record(self) -> dict[str, Any]:
        entries = sorted(self._gazetteer.items())
        return {
            "kind": "offline",
            "version": VERSION,
            "labels": {entity.iri: entity.label for _, (entity, _) in entries if entity},
            "phrases": [
                [" ".join(phrase), entity.iri if entity else None, needs.value]
                for phrase, (entity, needs) in entries
            ],
        }

    def link(self, texts: Sequence[str]) -> list[set[Entity]]:
        return [{entity for _, _, entity in self.mentions(split(text))} for text in texts]

    def mentions(self, words: Words) -> list[tuple[int, int, Entity]]:
        """Return each entity with its span in words. Of two that overlap, the longer wins."""
        found, taken = [], set[int]()
        # Among equals a lookalike comes first, so that it can hide what it overlaps.
        for start, phrase in sorted(
            self._finder.find(words),
            key=lambda match: (-len(match[1]), self._gazetteer[match[1]].entity is not None),
        ):
            entity, needs = self._gazetteer[phrase]
            span = range(start, start + len(phrase))
            if taken.isdisjoint(span) and _shows(needs, words, span):
                taken.update(span)
                if entity:
                    found.append((start, span.stop, entity))
        return found


def _shows(needs: Needs, words: Words, span: range) -> bool:
    if needs is Needs.NOTHING:
        return True
    if words.written[span.start][0].islower():
        return False
    if needs is Needs.CAPITAL:
        return True
    return follows_any_cue(words.keys, span.start) or precedes_cue(words.keys, span.stop)
