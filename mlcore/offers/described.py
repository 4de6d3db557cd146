"""An offer as the models see it: its facts from the graph, and the vectors of its texts."""

import html
import random
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from mlcore.graph.knowledge import Knowledge
from mlcore.graph.offer import Offer, plain_text, without_standing
from mlcore.graph.queries import NUMBERS, WORDS, Facts, draw_facts

if TYPE_CHECKING:
    from mlcore.inference.embedding import TextEmbedder

TEXTS = ("name", "description")
FIELDS = (*WORDS, *NUMBERS, "amenities")
OFFERS_AT_ONCE = 500
MAX_CHARACTERS = 5000  # Of a text.
MIN_PEERS = 5
# What hosts say of their own reviews. The paper's models may read it; advice must not rest on it.
_BOASTS = re.compile(
    r"\b(?:[45]|five)[ -]?(?:[★☆⭐*]\ufe0f?|stars?) ?(?:rated|ratings?|reviews?|reviewed)\b"
    r"|\brated (?:[45]|five)[ -]?(?:[★☆⭐*]|stars?\b)|\b(?:top|highly|best)[ -](?:rated|reviewed)\b"
    r"|\b\d{1,5}\+? (?:\w{1,12} )?reviews\b|\bnew(?:ly)? list(?:ing|ed)\b"
    r"|\b[1-5][.,]\d\d? rat(?:ed|ing)\b|\brating:? (?:of )?[1-5][.,]\d\d?\b"
    r"|评分[:：]? ?[1-5](?:\.\d\d?)?分?|[1-5]\.\d\d?分(?![钟鐘])|超赞房东|五星好评",
    re.IGNORECASE,
)


@dataclass(slots=True)
class Described:
    facts: Facts
    vectors: dict[str, np.ndarray]  # Of the texts that it has.

    def states(self, field: str) -> bool:
        if field == "amenities":
            return bool(self.facts.amenities)
        return field in self.facts.words or field in self.facts.numbers

    def kinds(self) -> list[str]:
        """The groups of like offers that it belongs to, from the narrowest to the whole market."""
        traits = [self.facts.words.get("room_type")]
        sizes = [self.facts.numbers.get(size) for size in ("accommodates", "bedrooms")]
        return [repr([*traits, *sizes][:count]) for count in (3, 2, 1, 0)]


def describe(
    offers: Sequence[Offer],
    knowledge: Knowledge,
    embedder: "TextEmbedder",
    progress: Callable[[int], object] = lambda count: None,
) -> list[Described]:
    described: list[Described] = []
    for start in range(0, len(offers), OFFERS_AT_ONCE):
        some = [
            replace(offer, name=_unboasted(offer.name), description=_unboasted(offer.description))
            for offer in offers[start : start + OFFERS_AT_ONCE]
        ]
        batch = [Described(facts, {}) for facts in draw_facts(some, knowledge)]
        for field in TEXTS:
            if having := [one for one in batch if one.states(field)]:
                vectors = embedder.embed([one.facts.words[field] for one in having])
                for one, vector in zip(having, vectors, strict=True):
                    one.vectors[field] = vector / np.linalg.norm(vector)
        described += batch
        progress(len(batch))
    return described


def _unboasted(markup: str) -> str:
    return html.escape(_BOASTS.sub("", without_standing(plain_text(markup)[:MAX_CHARACTERS])))


def peers_by_kind(market: Sequence[Described], field: str) -> dict[str, list[Described]]:
    """The offers that state `field`, in each group that has enough of them."""
    peers = defaultdict(list)
    for one in market:
        if one.states(field):
            for kind in one.kinds():
                peers[kind].append(one)
    return {kind: some for kind, some in peers.items() if len(some) >= MIN_PEERS}


def completed(market: Sequence[Described], fields: Sequence[str]) -> list[Described]:
    """Copies in which each gap holds the value of a like offer, drawn at random.

    A price is often missing because the listing is idle. Any fixed filler would teach that.
    """
    rng = random.Random(0)
    copies = [
        Described(
            replace(one.facts, words=dict(one.facts.words), numbers=dict(one.facts.numbers)),
            dict(one.vectors),
        )
        for one in market
    ]
    for field in fields:
        peers = peers_by_kind(market, field)
        for copy in copies:
            if not copy.states(field):
                like = next(peers[kind] for kind in copy.kinds() if kind in peers)
                _take(copy, rng.choice(like), field)
    return copies


def _take(one: Described, donor: Described, field: str) -> None:
    if field == "amenities":
        one.facts.amenities = donor.facts.amenities
    elif field in NUMBERS:
        one.facts.numbers[field] = donor.facts.numbers[field]
    else:
        one.facts.words[field] = donor.facts.words[field]
    if field in TEXTS:
        one.vectors[field] = donor.vectors[field]
    if field == "description":
        one.facts.entities = donor.facts.entities
