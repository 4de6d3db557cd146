"""Holds and checks the settings of one training. Importing this does not import torch."""

import math
from dataclasses import dataclass, replace
from typing import Any

from mlcore.errors import UserError

BLEND = "blend"
ARCHITECTURES = (BLEND, "bert", "cnn", "rnn", "ernie")
CHINESE_BERT = "google-bert/bert-base-chinese"
MULTILINGUAL_BERT = "google-bert/bert-base-multilingual-cased"
ERNIE = "nghuyong/ernie-3.0-base-zh"


@dataclass(frozen=True)
class Recipe:
    architecture: str = "bert"
    encoder: str = ""  # If it is blank, `encoder_for` chooses.
    epochs: int = 3
    batch_size: int = 32
    max_tokens: int = 128
    learning_rate: float = 4e-5
    head_learning_rate: float = 4e-4
    clean: bool = False
    keep_end: bool = True  # A long review loses its middle, not its verdict.
    train_words: bool = False
    knowledge_masking: bool = False
    masking_texts: int = 10_000
    seed: int = 0

    def encoder_for(self, languages: set[str]) -> str:
        if self.architecture == "ernie":
            return self.encoder or ERNIE
        return self.encoder or (CHINESE_BERT if languages == {"zh"} else MULTILINGUAL_BERT)


PAPER = Recipe(
    epochs=5,
    batch_size=128,
    max_tokens=32,
    learning_rate=1e-5,
    head_learning_rate=1e-5,
    clean=True,
    keep_end=False,
    train_words=True,
)
_BLEND = Recipe(BLEND, epochs=10, batch_size=64, learning_rate=0.03, head_learning_rate=0.03)
_NEED_AN_ENCODER = ("encoder", "max_tokens", "knowledge_masking")
_LIMITS = {
    "epochs": (1, 100),
    "batch_size": (1, 4096),
    "max_tokens": (8, 512),
    "masking_texts": (1, 10**7),
    "seed": (0, 2**31),
}


def make_recipe(paper: bool = False, **choices: Any) -> Recipe:
    """Lay the user's choices over a preset. None means no choice."""
    given = {name: value for name, value in choices.items() if value is not None}
    needs_encoder = paper or any(name in given for name in _NEED_AN_ENCODER)
    if given.setdefault("architecture", "bert" if needs_encoder else BLEND) == BLEND:
        if needs_encoder:
            raise UserError(
                "The blend trains no encoder, so it takes no --preset paper, --encoder, "
                "--max-tokens or --knowledge-masking. Choose another --architecture."
            )
        preset = _BLEND
    else:
        preset = PAPER if paper else Recipe()
    for name, (low, high) in _LIMITS.items():
        if not low <= given.get(name, low) <= high:
            raise UserError(
                "--{option} must be from {low} to {high}.",
                option=name.replace("_", "-"),
                low=low,
                high=high,
            )
    if (rate := given.get("learning_rate")) is not None:
        if not (rate > 0 and math.isfinite(rate)):
            raise UserError("--learning-rate must be above 0.")
        given["head_learning_rate"] = rate * preset.head_learning_rate / preset.learning_rate
    return replace(preset, **given)
