"""Prepares an offer for the models: its facts from the graph, and the vectors of its texts."""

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
MAX_CHARACTERS = 5000  # The rest of a text is not read.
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
    vectors: dict[str, np.ndarray]  # One for each text that it has.

    def states(self, field: str) -> bool:
        if field == "amenities":
            return bool(self.facts.amenities)
        return field in self.facts.words or field in self.facts.numbers

    def kinds(self) -> list[str]:
        """List its groups of similar offers, from the narrowest to the whole market."""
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
        cleaned = [
            replace(offer, name=_unboasted(offer.name), description=_unboasted(offer.description))
            for offer in offers[start : start + OFFERS_AT_ONCE]
        ]
        batch = [Described(facts, {}) for facts in draw_facts(cleaned, knowledge)]
        for field in TEXTS:
            if having := [item for item in batch if item.states(field)]:
                vectors = embedder.embed([item.facts.words[field] for item in having])
                for item, vector in zip(having, vectors, strict=True):
                    item.vectors[field] = vector / np.linalg.norm(vector)
        described += batch
        progress(len(batch))
    return described


def _unboasted(markup: str) -> str:
    return html.escape(_BOASTS.sub("", without_standing(plain_text(markup)[:MAX_CHARACTERS])))


def peers_by_kind(market: Sequence[Described], field: str) -> dict[str, list[Described]]:
    """Return the offers that state `field`, for each group that has enough of them."""
    peers = defaultdict(list)
    for offer in market:
        if offer.states(field):
            for kind in offer.kinds():
                peers[kind].append(offer)
    return {kind: group for kind, group in peers.items() if len(group) >= MIN_PEERS}


def completed(market: Sequence[Described], fields: Sequence[str]) -> list[Described]:
    """Return copies in which each gap holds the value of a similar offer, drawn at random.

    A price is often missing because the listing is idle. Any fixed filler would teach that.
    """
    rng = random.Random(0)
    copies = [
        Described(
            replace(offer.facts, words=dict(offer.facts.words), numbers=dict(offer.facts.numbers)),
            dict(offer.vectors),
        )
        for offer in market
    ]
    for field in fields:
        peers = peers_by_kind(market, field)
        for copy in copies:
            if not copy.states(field):
                like = next(peers[kind] for kind in copy.kinds() if kind in peers)
                _take(copy, rng.choice(like), field)
    return copies


def _take(offer: Described, donor: Described, field: str) -> None:
    if field == "amenities":
        offer.facts.amenities = donor.facts.amenities
    elif field in NUMBERS:
        offer.facts.numbers[field] = donor.facts.numbers[field]
    else:
        offer.facts.words[field] = donor.facts.words[field]
    if field in TEXTS:
        offer.vectors[field] = donor.vectors[field]
    if field == "description":
        offer.facts.entities = donor.facts.entities
