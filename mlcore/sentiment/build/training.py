"""Fine-tunes the first layers of an encoder on polarity and on the labels of clauses together."""

import hashlib
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.nn.utils import parametrize

from mlcore.inference.encoder import Encoder, prepare_for_training
from mlcore.inference.engine import cut_batches, forward_in_batches
from mlcore.sentiment.build.marks import Example
from mlcore.sentiment.build.variations import TokenSwapper
from mlcore.sentiment.network import SentimentNetwork, join_windows, polarity_log_odds
from mlcore.sentiment.outputs import (
    CLAUSE_START,
    LABEL_COLUMNS,
    LABELS,
    OPINION,
    PROBLEM,
    PUBLIC_OPINION,
    SIDE,
    TOPIC,
    URGENT,
    Label,
)
from mlcore.sentiment.taxonomy import PROBLEMS, TOPICS
from mlcore.sentiment.windows import Document, to_documents
from mlcore.training.fitting import Schedule, Tracker, fit

Batch = list[tuple[Example, Document]]

LABEL_SMOOTHING = 0.02
# The weight of each loss, against that of one review's polarity.
KIND_WEIGHTS = {SIDE: 0.5, OPINION: 0.3, PUBLIC_OPINION: 0.3, TOPIC: 0.3, PROBLEM: 0.6, URGENT: 1}
CLAUSE_START_WEIGHT = 0.1
TOKENS_PER_BATCH = 400
USUAL_TOKENS = 32  # In an example. The loss that is shown is that of so many.
MIN_USES_TO_SWAP = 3

_LABEL_WEIGHTS = torch.tensor([KIND_WEIGHTS[label.kind] for label in LABELS])


@dataclass(frozen=True)
class Recipe:
    layers: int = 6
    polarity_passes: int = 3
    reading_passes: int = 8
    learning_rate: float = 1.6e-4
    head_learning_rate: float = 1e-3
    tokens_per_step: int = 1600
    swapped_share: float = 0.15  # Of the tokens that have a near neighbour.
    seed: int = 0


def new_network(encoder: Encoder, recipe: Recipe) -> SentimentNetwork:
    torch.manual_seed(recipe.seed)
    prepare_for_training(encoder.module)
    network = SentimentNetwork(encoder.module)
    torch.nn.init.constant_(network.head.bias[CLAUSE_START:], -7)  # Few tokens state anything.
    return network


class _SharedRows(torch.nn.Module):
    """Adds to the head's rows some that related labels share, so that rare labels learn too."""

    families: torch.Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        held = [set[str]()] * LABEL_COLUMNS.start + [_families(label) for label in LABELS]
        names = sorted(set().union(*held))
        members = [[float(name in families) for name in names] for families in held]
        self.register_buffer("families", torch.tensor(members) / 2)
        self.rows = torch.nn.Parameter(torch.zeros(len(names), width))

    def forward(self, own_rows: torch.Tensor) -> torch.Tensor:
        return own_rows + self.families @ self.rows


def _families(label: Label) -> set[str]:
    topic = aspect = None
    if label.kind == PROBLEM:
        topic, aspect = PROBLEMS[label.name].topic, PROBLEMS[label.name].aspect
    elif label.kind == TOPIC:
        topic, aspect = label.name, TOPICS[label.name]
    elif label.kind in (OPINION, PUBLIC_OPINION):
        aspect = label.name
    subjects = [f"topic {topic}"] * bool(topic) + [f"aspect {aspect}"] * bool(aspect)
    sided = [f"{subject} {label.polarity}" for subject in subjects]
    return {label.kind, label.polarity, *subjects, *sided}


def train(
    name: str,
    encoder: Encoder,
    network: SentimentNetwork,
    passes: Sequence[list[Example]],
    recipe: Recipe,
    checkpoints: Path | None,
) -> None:
    """Train the network in place, on each pass of examples in turn."""
    rng = random.Random(recipe.seed)
    steps = [step for examples in passes for step in _cut_steps(encoder, examples, recipe, rng)]
    examples = [pair for step in steps for batch in step for pair in batch]
    # Only clauses are seen often enough to be learnt by heart, so only their tokens are swapped.
    varied = [document for example, document in examples if example.marks_are_clauses]
    uses = Counter(token for document in varied for window in document.windows for token in window)
    swapper = TokenSwapper(
        encoder, (token for token, count in uses.items() if count >= MIN_USES_TO_SWAP)
    )
    for document in varied:
        document.windows[:] = [
            swapper.swap(window, recipe.swapped_share, rng) for window in document.windows
        ]

    def losses(step: list[Batch]) -> Iterator[torch.Tensor]:
        for batch in step:
            windows = [window for _, document in batch for window in document.windows]
            rows = forward_in_batches(network, windows, 2 * TOKENS_PER_BATCH)
            yield _loss(batch, rows) * USUAL_TOKENS / recipe.tokens_per_step

    texts = "\n".join(example.reading.words for example, _ in examples)
    job = hashlib.sha256(f"{recipe}{encoder.fingerprint}{texts}".encode()).hexdigest()
    schedule = Schedule(name, recipe.learning_rate, recipe.head_learning_rate, recipe.seed)
    shared_rows = _SharedRows(network.head.in_features).to(network.head.weight.device)
    parametrize.register_parametrization(network.head, "weight", shared_rows)
    fit(network, steps, losses, schedule, Tracker(checkpoints, job))
    parametrize.remove_parametrizations(network.head, "weight")


def _cut_steps(
    encoder: Encoder, examples: list[Example], recipe: Recipe, rng: random.Random
) -> Iterator[list[Batch]]:
    """Make batches of texts of one length, to save padding, and steps of several batches."""
    examples = rng.sample(examples, len(examples))
    documents = to_documents(encoder, [example.reading for example in examples])
    pairs = [pair for pair in zip(examples, documents, strict=True) if pair[1].windows]
    lengths = [sum(map(len, document.windows)) for _, document in pairs]
    budget = min(TOKENS_PER_BATCH, recipe.tokens_per_step)
    batches = [[pairs[index] for index in batch] for batch in cut_batches(lengths, budget)]
    rng.shuffle(batches)
    size = recipe.tokens_per_step // budget
    return (batches[start : start + size] for start in range(0, len(batches), size))


def _loss(batch: Batch, rows: list[torch.Tensor]) -> torch.Tensor:
    scored = list(join_windows([document for _, document in batch], rows))
    scores = torch.cat(scored)
    total = scores[0, 0] * 0  # Even a batch with no labels then has a gradient.
    spans, targets, offset = [], [], 0
    starts = np.zeros((2, len(scores)), np.float32)  # Its rows are as in a target.
    for (example, document), own_scores in zip(batch, scored, strict=True):
        if example.positive is not None:
            truth = torch.tensor(1 - LABEL_SMOOTHING if example.positive else LABEL_SMOOTHING)
            total = total + cross_entropy(polarity_log_odds(own_scores), truth)
        for span, target in example.marks:
            tokens = document.tokens_in(span)
            if (start := offset + tokens.start) < (stop := offset + tokens.stop):
                spans.append((start, stop))
                targets.append(target)
                if example.marks_are_clauses:
                    starts[0, start], starts[1, max(start, offset + 1) : stop] = 1, 1
        offset += len(own_scores)
    if not spans:
        return total
    bounds, places = torch.tensor(spans), torch.arange(len(scores))
    members = (bounds[:, :1] <= places) & (places < bounds[:, 1:])
    # The odds of a label in a clause are the sum of its odds at each token.
    pooled = (members.float() @ scores[:, LABEL_COLUMNS].clamp(-30, 30).exp()).log()
    truths, known = torch.from_numpy(np.stack(targets)).unbind(1)
    total = total + cross_entropy(pooled, truths, known * _LABEL_WEIGHTS, reduction="sum")
    truths, known = torch.from_numpy(starts)
    start_loss = cross_entropy(scores[:, CLAUSE_START], truths, known, reduction="sum")
    return total + CLAUSE_START_WEIGHT * start_loss
