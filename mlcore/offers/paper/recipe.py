from collections.abc import Sequence
from dataclasses import dataclass

from mlcore.errors import UserError

MODELS = ("logistic", "bert", "bert+graph")


@dataclass(frozen=True)
class Recipe:
    """Sets up the experiment. The defaults are the paper's, or else its authors' code's."""

    encoder: str = "google-bert/bert-base-uncased"
    sizes: Sequence[int] = (3000, 6000, 9000, 12000)
    seeds: int = 5
    epochs: int = 5
    batch_size: int = 8
    tokens: int = 200
    learning_rate: float = 2e-5
    head_rate: float = 2e-5
    models: Sequence[str] = MODELS

    def __post_init__(self) -> None:
        if min(self.seeds, self.epochs, self.batch_size) < 1:
            raise UserError("Seeds, epochs and the batch size must be 1 or more.")
        if min((self.tokens, *self.sizes)) < 8:
            raise UserError("Tokens and sizes must be 8 or more.")
        if not all(0 < rate < 1 for rate in (self.learning_rate, self.head_rate)):
            raise UserError("A learning rate must be between 0 and 1.")
