"""The encoder with one linear head that scores every token; outputs.py lays out the scores."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch

from mlcore.sentiment.outputs import LABEL_COLUMNS, VOTE, WEIGHT
from mlcore.sentiment.windows import Document


class SentimentNetwork(torch.nn.Module):
    def __init__(self, encoder: Any) -> None:
        super().__init__()
        encoder.pooler = None
        # The word embeddings are most of the encoder. Frozen, they need not be shipped.
        encoder.get_input_embeddings().requires_grad_(False)
        self.encoder = encoder
        self.head = torch.nn.Linear(encoder.config.hidden_size, LABEL_COLUMNS.stop)

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        hidden = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        scores: torch.Tensor = self.head(hidden.float())
        return scores.float()

    def trained_weights(self) -> dict[str, torch.Tensor]:
        return {name: p.detach() for name, p in self.named_parameters() if p.requires_grad}


def join_windows(
    documents: Sequence[Document], rows: Sequence[torch.Tensor]
) -> Iterator[np.ndarray]:
    """Yield each document's token scores, given one padded row per window."""
    remaining = iter(rows)
    for document in documents:
        windows = zip(document.text_starts, document.windows, strict=True)
        yield np.concatenate(
            [next(remaining).numpy()[start : len(window) - 1] for start, window in windows]
        )


def polarity_log_odds(token_scores: np.ndarray) -> float:
    """Take a weighted vote of all tokens, so that one telling sentence outweighs much filler."""
    weights = np.exp(token_scores[:, WEIGHT] - token_scores[:, WEIGHT].max())
    return float(weights @ token_scores[:, VOTE] / weights.sum())
