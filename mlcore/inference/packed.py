"""A BERT encoder for inference on x86 CPUs, which spends nothing on padding.

The tokens of a batch lie end to end, and only attention sees where a sequence stops. Weights are
laid out once in the form that oneDNN's kernels read, and GELU is fused into its product.
"""

import platform
from collections.abc import Sequence
from itertools import groupby
from types import SimpleNamespace
from typing import Any

import torch
from torch.nn import functional

ROWS_STEP = 32  # oneDNN compiles a kernel for each number of rows, so there must be few of those.
USUAL_ROWS = 1024

Runs = list[tuple[int, int]]  # Each length in turn, and how many sequences have it.


def can_pack(encoder: Any) -> bool:
    config = encoder.config
    is_bert = config.model_type in ("bert", "ernie") and not getattr(config, "is_decoder", False)
    has_kernels = platform.machine() == "x86_64" and torch.backends.mkldnn.is_available()
    return is_bert and config.hidden_act == "gelu" and has_kernels


class _Linear:
    def __init__(self, parts: Sequence[torch.nn.Linear], precision: torch.dtype) -> None:
        """Join linear layers that share an input into one matrix product."""
        weight = torch.cat([part.weight.detach() for part in parts]).to(precision)
        self.weight = torch.ops.mkldnn._reorder_linear_weight(weight, USUAL_ROWS)
        self.bias = torch.cat([part.bias.detach() for part in parts]).to(precision)

    def __call__(self, rows: torch.Tensor, then: str = "none") -> torch.Tensor:
        result: torch.Tensor = torch.ops.mkldnn._linear_pointwise(
            rows.to(self.bias.dtype), self.weight, self.bias, then, [], "none"
        )
        return result


class _Layer:
    """Only the products with weights are in `precision`. Sums, norms and attention stay in fp32."""

    def __init__(self, layer: Any, precision: torch.dtype) -> None:
        attention = layer.attention.self
        self.heads = attention.num_attention_heads
        self.project = _Linear([attention.query, attention.key, attention.value], precision)
        self.merge = _Linear([layer.attention.output.dense], precision)
        self.widen = _Linear([layer.intermediate.dense], precision)
        self.narrow = _Linear([layer.output.dense], precision)
        self.norms = [layer.attention.output.LayerNorm, layer.output.LayerNorm]

    def attend(self, hidden: torch.Tensor, runs: Runs, askers: int | None = None) -> torch.Tensor:
        """With `askers`, only so many of each sequence's first tokens get a result."""
        projected, start = self.project(hidden), 0
        attended = projected.new_zeros(hidden.shape)
        for length, count in runs:
            span = slice(start, start := start + length * count)
            parts = projected[span].view(count, length, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
            # In bf16, oneDNN would compile and keep a kernel for each of these many sizes.
            query, key, value = parts.to(torch.float32, memory_format=torch.contiguous_format)
            weights = (query[:, :, :askers] @ key.mT).mul_(key.shape[-1] ** -0.5).softmax(-1)
            result = weights @ value
            attended[span].view(count, length, self.heads, -1)[:, :askers] = result.transpose(1, 2)
        return attended

    def finish(self, hidden: torch.Tensor, attended: torch.Tensor) -> torch.Tensor:
        hidden = _normed(hidden.add_(self.merge(attended)), self.norms[0])
        return _normed(hidden.add_(self.narrow(self.widen(hidden, "gelu"))), self.norms[1])


def _normed(rows: torch.Tensor, norm: torch.nn.LayerNorm) -> torch.Tensor:
    weight, bias = norm.weight.float(), norm.bias.float()
    return functional.layer_norm(rows, norm.normalized_shape, weight, bias, norm.eps)


def _rounded_up(rows: torch.Tensor) -> torch.Tensor:
    return functional.pad(rows, (0, 0, 0, -len(rows) % ROWS_STEP))


class PackedEncoder(torch.nn.Module):
    """It stands in for the transformer that it is made from, and leaves that as it is."""

    def __init__(self, encoder: Any, precision: torch.dtype, first_token_only: bool) -> None:
        super().__init__()
        self.embeddings = encoder.embeddings
        self.layers = [_Layer(layer, precision) for layer in encoder.encoder.layer]
        self.first_token_only = first_token_only

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> Any:
        lengths = attention_mask.sum(1)
        runs = [(length, len(list(same))) for length, same in groupby(lengths.tolist())]
        hidden = _rounded_up(self.embeddings(input_ids=input_ids)[attention_mask].float())
        for layer in self.layers:
            if self.first_token_only and layer is self.layers[-1]:
                firsts, attended = lengths.cumsum(0) - lengths, layer.attend(hidden, runs, askers=1)
                hidden = layer.finish(_rounded_up(hidden[firsts]), _rounded_up(attended[firsts]))
                return SimpleNamespace(last_hidden_state=hidden[: len(firsts), None])
            hidden = layer.finish(hidden, layer.attend(hidden, runs))
        padded = hidden.new_zeros(*attention_mask.shape, hidden.shape[1])
        padded[attention_mask] = hidden[: int(lengths.sum())]
        return SimpleNamespace(last_hidden_state=padded)
