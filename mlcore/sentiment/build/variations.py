"""Varies labelled passages the ways that guests vary, so that a few labels teach more."""

import random
import re
from collections.abc import Iterable

import torch

from mlcore.inference.encoder import Encoder
from mlcore.sentiment.build.marks import Clauses, Example, compose, sides_of
from mlcore.sentiment.results import POLARITIES, POSITIVE
from mlcore.text.reading import BOXES

RUN_TOGETHER_SHARE = 0.35
BOXED_SHARE = 0.08
POLARITY_SHARE = 0.4
NEIGHBOURS = 10
MIN_SIMILARITY = 0.42  # Below this, a token's neighbours stop being its translations.
UNSPACED = ("zh", "ja")

_ENDING = re.compile(r"\W+$")


def varied(clauses: Clauses, language: str, rng: random.Random, *, are_exact: bool) -> Example:
    """Make an example of a passage: as written, without punctuation, or in two boxes.

    `are_exact` says that no clause of it is really several that were run together.
    """
    draw = rng.random()
    sides = [sides_of(target) for _, target in clauses]
    if draw < BOXED_SHARE and any(len(found) == 1 for found in sides):
        return compose(in_boxes(clauses))
    if draw > 1 - RUN_TOGETHER_SHARE:
        gap, case = "" if language in UNSPACED else " ", rng.choice((str, str.lower))
        clauses = [(case(_ENDING.sub("", text)) + gap, target) for text, target in clauses]
    # Few rated reviews are short or in a third language, so one-sided passages stand in for them.
    positive = None
    if all(found == sides[0] for found in sides) and rng.random() < POLARITY_SHARE:
        positive = POSITIVE in sides[0] if len(sides[0]) == 1 else None
    return compose({"text": clauses}, positive, marks_are_clauses=are_exact)


def in_boxes(clauses: Clauses) -> dict[str, Clauses]:
    """Sort the one-sided clauses into a liked and a disliked box."""
    return {
        box: [(text, target) for text, target in clauses if sides_of(target) == {polarity}]
        for box, polarity in zip(BOXES, POLARITIES, strict=True)
    }


class TokenSwapper:
    """Swaps tokens for their nearest neighbours, which are mostly their translations."""

    def __init__(self, encoder: Encoder, tokens: Iterable[int]) -> None:
        words = encoder.module.get_input_embeddings().weight.detach().float().cpu()
        words = torch.nn.functional.normalize(words - words.mean(0)).bfloat16()
        special = set(encoder.tokenizer.all_special_ids)
        self.neighbours: dict[int, list[int]] = {}
        for chunk in torch.tensor(sorted(set(tokens) - special), dtype=torch.long).split(256):
            similarities, nearest = (words[chunk] @ words.T).topk(NEIGHBOURS + 1)
            for token, row, is_near in zip(
                chunk.tolist(), nearest, similarities >= MIN_SIMILARITY, strict=True
            ):
                is_word = encoder.tokenizer.decode([token]).strip().isalpha()
                if is_word and (near := set(row[is_near].tolist()) - special - {token}):
                    self.neighbours[token] = sorted(near)

    def swap(self, window: list[int], share: float, rng: random.Random) -> list[int]:
        return [
            rng.choice(self.neighbours[token])
            if token in self.neighbours and rng.random() < share
            else token
            for token in window
        ]
