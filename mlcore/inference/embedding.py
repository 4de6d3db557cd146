"""Turns each text into one vector, with a pretrained encoder that is not trained further."""

from typing import Any

import numpy as np
import torch

from mlcore.inference.encoder import load_encoder
from mlcore.inference.engine import Engine

MAX_TOKENS = 126  # With its two special tokens, the length that the default encoder was tuned on.
MAX_CHARACTERS = 16 * MAX_TOKENS


class _MeanOfTokens(torch.nn.Module):
    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        hidden: torch.Tensor = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        return (hidden.float() * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


class TextEmbedder:
    def __init__(self, base: str) -> None:
        self.encoder = load_encoder(base)
        self.engine = Engine(_MeanOfTokens(self.encoder.module), self.encoder)

    def embed(self, texts: list[str]) -> np.ndarray:
        distinct = list(dict.fromkeys(texts))
        tokens = self.encoder.token_ids([text[:MAX_CHARACTERS] for text in distinct])
        rows = self.engine.run([self.encoder.wrap(ids[:MAX_TOKENS]) for ids in tokens])
        vectors = dict(zip(distinct, rows, strict=True))
        return torch.stack([vectors[text] for text in texts]).numpy()
