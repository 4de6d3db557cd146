"""A BERT encoder for inference on x86 CPUs, which spends nothing on padding.

The tokens of a batch lie end to end, and only attention sees where a sequence stops. In int8, each
token has a scale of its own, so that a text's result does not depend on its batch.
"""

from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch

from mlcore.inference import kernels
from mlcore.inference.products import Linear

Weights = Mapping[str, torch.Tensor]
MakeLinear = Callable[[str, torch.Tensor, torch.Tensor], Linear]  # From a name, weight and bias.


def _pair(weights: Weights, name: str) -> tuple[torch.Tensor, torch.Tensor]:
    return weights[f"{name}.weight"].float(), weights[f"{name}.bias"].float()


def _norm(weights: Weights, name: str) -> np.ndarray:
    return torch.stack(_pair(weights, f"{name}.LayerNorm")).numpy()


class _Layer:
    def __init__(
        self, weights: Weights, name: str, heads: int, before: np.ndarray, linear: MakeLinear
    ) -> None:
        """`before` is the norm that gives the layer its input."""

        def dense(part: str) -> tuple[torch.Tensor, torch.Tensor]:
            return _pair(weights, f"{name}.{part}.dense")

        def after(norm: np.ndarray, weight: torch.Tensor, bias: torch.Tensor) -> Any:
            gain, shift = torch.from_numpy(norm)  # The kernels leave these to the next product.
            return weight * gain, bias + weight @ shift

        query, key, value = (
            _pair(weights, f"{name}.attention.self.{part}") for part in ("query", "key", "value")
        )
        scaled = (part * (len(part) / heads) ** -0.5 for part in query)
        joined = map(torch.cat, zip(scaled, key, value, strict=True))
        self.norms = [_norm(weights, f"{name}.attention.output"), _norm(weights, f"{name}.output")]
        self.project = linear(f"{name}.project", *after(before, *joined))
        self.merge = linear(f"{name}.merge", *dense("attention.output"))
        self.widen = linear(f"{name}.widen", *after(self.norms[0], *dense("intermediate")))
        self.narrow = linear(f"{name}.narrow", *dense("output"))


class PackedEncoder(torch.nn.Module):
    """It stands in for the transformer that it is made from, and leaves that as it is."""

    def __init__(self, encoder: Any, linear: MakeLinear, first_token_only: bool) -> None:
        super().__init__()
        weights, self.config = encoder.state_dict(), encoder.config
        self.first_token_only = first_token_only
        self.words = weights["embeddings.word_embeddings.weight"]
        self.positions = weights["embeddings.position_embeddings.weight"].float()
        for kind in ("token", "task"):  # Only ERNIE has tasks.
            if (types := weights.get(f"embeddings.{kind}_type_embeddings.weight")) is not None:
                self.positions = self.positions + types[0]
        self.first_norm = norm = _norm(weights, "embeddings")
        self.layers: list[_Layer] = []
        for number in range(self.config.num_hidden_layers):
            name, heads = f"encoder.layer.{number}", self.config.num_attention_heads
            self.layers.append(_Layer(weights, name, heads, norm, linear))
            norm = self.layers[-1].norms[1]

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> Any:
        lengths, (_, positions) = attention_mask.sum(1).numpy(), attention_mask.nonzero().T
        words = self.words.index_select(0, input_ids[attention_mask])
        hidden = (words + self.positions.index_select(0, positions)).numpy()
        heads, epsilon = self.config.num_attention_heads, self.config.layer_norm_eps
        rows = self.layers[0].project.blank_rows(len(hidden))
        kernels.normalise(hidden, self.first_norm, epsilon, rows)
        for layer, following in zip(self.layers, self.layers[1:] + self.layers[:1], strict=True):
            askers = len(hidden)
            if self.first_token_only and layer is self.layers[-1]:
                askers, hidden = 1, hidden[lengths.cumsum() - lengths]
            product, rows = layer.project(rows), layer.merge.blank_rows(len(hidden))
            kernels.attend(product, lengths, heads, askers, rows)
            product, rows = layer.merge(rows), layer.widen.blank_rows(len(hidden))
            kernels.add_and_normalise(product, hidden, layer.norms[0], epsilon, rows)
            product, rows = layer.widen(rows), layer.narrow.blank_rows(len(hidden))
            kernels.activate(product, rows)
            product, rows = layer.narrow(rows), following.project.blank_rows(len(hidden))
            kernels.add_and_normalise(product, hidden, layer.norms[1], epsilon, rows)
        if self.first_token_only:
            return SimpleNamespace(last_hidden_state=torch.from_numpy(hidden)[:, None])
        padded = torch.zeros(*attention_mask.shape, hidden.shape[1])
        padded.numpy()[attention_mask.numpy()] = hidden
        return SimpleNamespace(last_hidden_state=padded)
