"""Runs a network over token sequences, in batches cut by a token budget."""

from collections.abc import Iterator, Mapping, Sequence

import torch

TOKEN_BUDGETS = {"cpu": 2048, "cuda": 16384}
TRAINING_BUDGETS = {"cpu": 768, "cuda": 8192}
TEXTS_AT_ONCE = 512  # Given to a tokenizer, whose output takes far more memory than the text.


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def best_precision(device: torch.device) -> torch.dtype:
    # A CPU without bf16 instructions emulates them, far slower than fp32.
    if device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16"):
        return torch.bfloat16
    return torch.float32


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
) -> Iterator[tuple[list[int], torch.Tensor, torch.Tensor]]:
    """Each batch's indexes into `sequences`, its token ids and its mask."""
    for batch in cut_batches([len(sequence) for sequence in sequences], budget):
        lengths = torch.tensor([len(sequences[index]) for index in batch])
        mask = torch.arange(len(sequences[batch[0]])) < lengths[:, None]
        ids = torch.zeros(mask.shape, dtype=torch.long)
        ids[mask] = torch.tensor([token for index in batch for token in sequences[index]])
        yield batch, ids.to(device), mask.to(device)


def forward_in_batches(
    network: torch.nn.Module, sequences: Sequence[list[int]], budget: int
) -> list[torch.Tensor]:
    """Call `network(ids, mask)` batch by batch; return each sequence's row, in the given order."""
    rows: dict[int, torch.Tensor] = {}
    for batch, ids, mask in padded_batches(sequences, budget, next(network.parameters()).device):
        rows.update(zip(batch, network(ids, mask).cpu(), strict=True))
    return [rows[index] for index in range(len(sequences))]


class Engine:
    """Inference on CUDA when it is there, else on the CPU. `network.encoder` is the transformer."""

    def __init__(self, network: torch.nn.Module, precision: torch.dtype | None = None) -> None:
        self.device = best_device()
        self.network = network.to(self.device).eval()
        self.network.get_submodule("encoder").to(precision or best_precision(self.device))

    def run(self, sequences: Sequence[list[int]]) -> list[torch.Tensor]:
        with torch.inference_mode():
            return forward_in_batches(self.network, sequences, TOKEN_BUDGETS[self.device.type])


def halved(weights: Mapping[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """Weights as they are stored."""
    return {
        name: (tensor.half() if tensor.is_floating_point() else tensor).cpu().contiguous()
        for name, tensor in weights.items()
    }
