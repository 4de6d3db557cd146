"""Runs a network over token sequences, in batches cut by a token budget."""

import copy
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import chain
from typing import Any

import numpy as np
import torch

from mlcore.inference.encoder import Encoder
from mlcore.inference.hardware import (
    Result,
    best_device,
    best_precision,
    can_pack,
    gpu_memory_explained,
    has_quick_int8,
    within_memory,
)

CPU_BUDGET = 1024
MOST_INT8_ERROR = 0.05  # A model that int8 disturbs more runs in floating point.
MOST_GPU_BUDGET = 8192  # Larger batches hold more padding, and were slower on an H100.
GPU_SHARE = 0.5  # The share of its free memory that one batch may use.
TEXTS_AT_ONCE = 512  # Given to a tokenizer, whose output takes far more memory than the text.

Batch = tuple[list[int], torch.Tensor, torch.Tensor]


def gpu_budget(config: Any, free_bytes: int) -> int:
    """Return how many tokens fit. Layers run in turn, so only one's activations count."""
    attention = config.num_attention_heads * config.max_position_embeddings
    per_token = 4 * (6 * config.hidden_size + 2 * config.intermediate_size + attention)
    return min(max(int(GPU_SHARE * free_bytes / per_token), 1), MOST_GPU_BUDGET)


def cut_batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Group indexes by length, so that no batch, once padded, passes `budget` tokens."""
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    start = 0
    while start < len(order):
        size = max(1, budget // lengths[order[start]])
        yield order[start : start + size]
        start += size


def padded_batches(
    sequences: Sequence[list[int]], budget: int, device: torch.device
) -> Iterator[Batch]:
    """Yield each batch's indexes into `sequences`, its token ids and its mask."""
    for batch in cut_batches([len(sequence) for sequence in sequences], budget):
        lengths = torch.tensor([len(sequences[index]) for index in batch])
        mask = torch.arange(len(sequences[batch[0]])) < lengths[:, None]
        ids = torch.zeros(mask.shape, dtype=torch.long)
        tokens = chain.from_iterable(sequences[index] for index in batch)
        ids[mask] = torch.from_numpy(np.fromiter(tokens, np.int64))
        yield batch, ids.to(device), mask.to(device)


class Engine:
    """Runs a network on the best device. `network.encoder` must be its transformer."""

    def __init__(
        self, network: torch.nn.Module, base: Encoder, precision: torch.dtype | None = None
    ) -> None:
        self.device, self.network = best_device(), network.eval()
        self.precision = precision or best_precision(self.device)
        encoder: Any = network.get_submodule("encoder")
        self.config = encoder.config
        self.int8_error: float | None = None
        if can_pack(self.config):
            self.network = copy.copy(network)  # The original may still be saved.
            self.network._modules = network._modules | {
                "encoder": self._packed(encoder, base, precision),
                **_quick_heads(network),
            }
        else:
            with gpu_memory_explained():
                encoder.to(self.device, self.precision)
                network.to(self.device)

    def _packed(self, encoder: Any, base: Encoder, wanted: torch.dtype | None) -> torch.nn.Module:
        # Other devices need not import Numba.
        from mlcore.inference.packed import PackedEncoder
        from mlcore.inference.products import Linear
        from mlcore.inference.quantising import SAMPLE, quantised

        only_first = getattr(self.network, "reads_first_token_only", False)
        if wanted == torch.int8 or (wanted is None and has_quick_int8()):
            room = self.config.max_position_embeddings - 2
            sample = [base.wrap(ids[:room]) for ids in base.token_ids(list(SAMPLE))]
            # On one thread, sums have one order, so every process rounds the weights alike.
            [(packed, self.int8_error)] = _one_for_each_core(
                lambda batch: quantised(encoder, only_first, *batch[1:]),
                padded_batches(sample, sys.maxsize, self.device),
            )
            if wanted or self.int8_error <= MOST_INT8_ERROR:
                self.precision = torch.int8
                return packed
        return PackedEncoder(
            encoder, lambda _, weight, bias: Linear(weight, bias, self.precision), only_first
        )

    def budget(self) -> int:
        """Return the tokens per batch. It varies, since a training may share the GPU."""
        if self.device.type == "cpu":
            return CPU_BUDGET
        cached = torch.cuda.memory_reserved() - torch.cuda.memory_allocated()
        return gpu_budget(self.config, torch.cuda.mem_get_info()[0] + cached)

    def run(self, sequences: Sequence[list[int]]) -> list[torch.Tensor]:
        """Return one row for each sequence. If the GPU's memory runs out, batches are halved."""
        distinct = {tuple(sequence): sequence for sequence in sequences}
        rows, _ = within_memory(partial(self._forward, list(distinct.values())), self.budget())
        by_tokens = dict(zip(distinct, rows, strict=True))
        return [by_tokens[tuple(sequence)] for sequence in sequences]

    def _forward(self, sequences: Sequence[list[int]], budget: int) -> list[torch.Tensor]:
        @torch.inference_mode()
        def forward(batch: Batch) -> dict[int, torch.Tensor]:
            indexes, ids, mask = batch
            return dict(zip(indexes, self.network(ids, mask).cpu(), strict=True))

        has_many = self.device.type == "cpu" and sum(map(len, sequences)) > 2 * budget
        each = _one_for_each_core if has_many else map
        results = each(forward, padded_batches(sequences, budget, self.device))
        rows = {index: row for batch_rows in results for index, row in batch_rows.items()}
        return [rows[index] for index in range(len(sequences))]


def _quick_heads(network: torch.nn.Module) -> dict[str, torch.nn.Module]:
    from mlcore.inference.products import QuickHead

    children = network.named_children()
    return {name: QuickHead(part) for name, part in children if type(part) is torch.nn.Linear}


def _one_for_each_core(
    forward: Callable[[Batch], Result], batches: Iterable[Batch]
) -> list[Result]:
    """Give each core batches of its own, so that none waits for another within a layer."""
    threads = torch.get_num_threads()
    try:
        return list(_streams(threads).map(forward, batches))
    finally:
        torch.set_num_threads(threads)  # The streams' number had become new threads' default.


@cache
def _streams(count: int) -> ThreadPoolExecutor:
    def start() -> None:
        torch.get_num_threads()  # A thread's first call applies the default, and would undo ours.
        torch.set_num_threads(1)

    return ThreadPoolExecutor(count, initializer=start)


def halved(weights: Mapping[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """Convert weights to half precision on the CPU, as they are stored."""
    return {
        name: (tensor.half() if tensor.is_floating_point() else tensor).cpu().contiguous()
        for name, tensor in weights.items()
    }
