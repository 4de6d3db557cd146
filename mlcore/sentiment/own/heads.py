"""Defines the networks of Wen et al.: an encoder, and a head that gives two logits."""

from typing import Any

import torch
from torch import nn

DROPOUT = 0.1
FILTER_WIDTHS = (2, 3, 4)
FILTERS = 256
LSTM_SIZE = 256


class FirstToken(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.size = width

    def forward(self, hidden: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return hidden[:, 0]


class Convolutions(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.size = FILTERS * len(FILTER_WIDTHS)
        self.filters = nn.ModuleList(nn.Conv1d(width, FILTERS, span) for span in FILTER_WIDTHS)

    def forward(self, hidden: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        # Padding is zeroed going in and coming out, so that no result depends on its batch.
        channels = (hidden * mask[..., None]).transpose(1, 2)
        peaks = [
            (convolve(nn.functional.pad(channels, (0, span - 1))).relu() * mask[:, None]).amax(2)
            for span, convolve in zip(FILTER_WIDTHS, self.filters, strict=True)
        ]
        return torch.cat(peaks, 1)


class Recurrence(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.size = 2 * LSTM_SIZE
        self.directions = nn.ModuleList(nn.LSTM(width, LSTM_SIZE, batch_first=True) for _ in "<>")

    def forward(self, hidden: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        # A bidirectional LSTM would read the padding, and a packed one is very slow on a CPU.
        rows, last = torch.arange(len(mask), device=mask.device), mask.sum(1) - 1
        mirrored = last[:, None] - torch.arange(mask.shape[1], device=mask.device)
        inputs = (hidden, hidden[rows[:, None], mirrored])
        return torch.cat(
            [
                lstm(tokens)[0][rows, last]
                for lstm, tokens in zip(self.directions, inputs, strict=True)
            ],
            1,
        )


POOLINGS: dict[str, type[FirstToken | Convolutions | Recurrence]] = {
    "bert": FirstToken,
    "cnn": Convolutions,
    "rnn": Recurrence,
    "ernie": FirstToken,
}


class PaperNetwork(nn.Module):
    def __init__(self, encoder: Any, architecture: str) -> None:
        super().__init__()
        encoder.pooler = None
        self.encoder = encoder
        self.reader = POOLINGS[architecture](encoder.config.hidden_size)
        self.reads_first_token_only = isinstance(self.reader, FirstToken)
        self.output = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(self.reader.size, 2))

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """Return the log-odds of positive, which is the gap between the two logits."""
        hidden = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state.float()
        logits: torch.Tensor = self.output(self.reader(hidden, mask))
        return logits[:, 1] - logits[:, 0]
