"""Fine-tunes the first layers of an encoder on review polarity and opinions together."""

import hashlib
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from mlcore.inference.encoder import Encoder, prepare_for_training
from mlcore.inference.engine import forward_in_batches
from mlcore.sentiment.build.labels import Example
from mlcore.sentiment.network import (
    OPINIONS,
    STRICTNESS,
    SentimentNetwork,
    join_windows,
    opinion_logits,
    polarity_log_odds,
)
from mlcore.sentiment.results import OPINION_KINDS
from mlcore.sentiment.windows import Document, to_documents
from mlcore.training.fitting import Schedule, Tracker, fit

Step = list[tuple[Example, Document]]

LABEL_SMOOTHING = 0.02
OPINION_WEIGHT = 0.25  # Of one span's loss, against one review's polarity.
TOKENS_PER_BATCH = 640


@dataclass(frozen=True)
class Recipe:
    layers: int = 6
    epochs: int = 3
    learning_rate: float = 1.2e-4
    head_learning_rate: float = 1e-3
    tokens_per_step: int = 3000
    seed: int = 0


def new_network(encoder: Encoder, recipe: Recipe) -> SentimentNetwork:
    torch.manual_seed(recipe.seed)
    prepare_for_training(encoder.module)
    network = SentimentNetwork(encoder.module)
    torch.nn.init.constant_(network.head.bias[OPINIONS], -4)  # Few tokens state an opinion.
    torch.nn.init.zeros_(network.head.weight[STRICTNESS])
    return network


def train(
    name: str,
    encoder: Encoder,
    network: SentimentNetwork,
    epochs: Sequence[list[Example]],
    recipe: Recipe,
    checkpoints: Path | None,
) -> None:
    rng = random.Random(recipe.seed)
    steps = [step for examples in epochs for step in _cut_steps(encoder, examples, recipe, rng)]

    def losses(step: Step) -> Iterator[torch.Tensor]:
        windows = [window for _, document in step for window in document.windows]
        yield _loss(step, forward_in_batches(network, windows, TOKENS_PER_BATCH))

    texts = "\n".join(example.reading.words for step in steps for example, _ in step)
    job = hashlib.sha256(f"{recipe}{encoder.fingerprint}{texts}".encode()).hexdigest()
    schedule = Schedule(name, recipe.learning_rate, recipe.head_learning_rate, recipe.seed)
    fit(network, steps, losses, schedule, Tracker(checkpoints, job))


def _cut_steps(
    encoder: Encoder, examples: list[Example], recipe: Recipe, rng: random.Random
) -> Iterator[Step]:
    examples = rng.sample(examples, len(examples))
    documents = to_documents(encoder, [example.reading for example in examples])
    step: Step = []
    tokens = 0
    for example, document in zip(examples, documents, strict=True):
        if document.windows:
            step.append((example, document))
            tokens += len(document.token_ends)
        if tokens >= recipe.tokens_per_step:
            yield step
            step, tokens = [], 0
    if step:
        yield step


def _loss(step: Step, rows: list[torch.Tensor]) -> torch.Tensor:
    votes, labels, peaks, kinds_held = [], [], [], []
    scored = join_windows([document for _, document in step], rows)
    for (example, document), scores in zip(step, scored, strict=True):
        if example.positive is not None:
            votes.append(polarity_log_odds(scores))
            labels.append(1 - LABEL_SMOOTHING if example.positive else LABEL_SMOOTHING)
        for strictness, marks in enumerate((example.opinions, example.strict_opinions)):
            for span, kinds in marks:
                if len(tokens := scores[document.tokens_in(span)]):
                    peaks.append(opinion_logits(tokens, strictness).amax(0))
                    kinds_held.append([float(kind in kinds) for kind in OPINION_KINDS])
    total = torch.zeros((), requires_grad=True)
    for weight, logits, targets in ((1, votes, labels), (OPINION_WEIGHT, peaks, kinds_held)):
        if logits:
            loss = cross_entropy(torch.stack(logits), torch.tensor(targets), reduction="sum")
            total = total + weight * loss
    return total / len(step)
