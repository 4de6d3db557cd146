"""Fine-tunes the first layers of an encoder on review polarity and sentence aspects together."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from tqdm import tqdm

from mlcore.encoder import Encoder
from mlcore.engine import best_device, best_precision, forward_in_batches
from mlcore.sentiment.datasets import Example
from mlcore.sentiment.network import OPINIONS, SentimentNetwork, join_windows, polarity_log_odds
from mlcore.sentiment.results import OPINION_KINDS
from mlcore.sentiment.windows import Document, to_documents

Step = list[tuple[Example, Document]]

CHECKPOINT_STEPS = 200
LABEL_SMOOTHING = 0.02


@dataclass(frozen=True)
class Recipe:
    learning_rate: float = 1e-4
    tokens_per_step: int = 3000
    seed: int = 0


def train(
    encoder: Encoder,
    epochs: Sequence[list[Example]],
    recipe: Recipe,
    checkpoint: Path | None = None,
    network: SentimentNetwork | None = None,
) -> SentimentNetwork:
    """Train a new or given network on each epoch in turn; resume from `checkpoint` if it exists."""
    torch.manual_seed(recipe.seed)
    rng = random.Random(recipe.seed)
    steps = [step for examples in epochs for step in _cut_steps(encoder, examples, recipe, rng)]
    device = best_device()
    if network is None:
        network = SentimentNetwork(encoder.module)
        torch.nn.init.constant_(network.head.bias[OPINIONS], -4)  # Few tokens state an opinion.
    network.to(device).train()
    trained = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(trained, recipe.learning_rate, fused=True)

    first = 0
    if checkpoint and checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(saved["weights"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        first = saved["steps"]

    use_bf16 = best_precision(device) == torch.bfloat16
    with tqdm(total=len(steps), initial=first, unit="step", mininterval=10) as progress:
        for number, step in enumerate(steps[first:], start=first + 1):
            torch.manual_seed(recipe.seed + number)  # The same dropout after a resume.
            share = number / (len(steps) + 1)
            optimizer.param_groups[0]["lr"] = recipe.learning_rate * min(share / 0.05, 1 - share)
            windows = [window for _, document in step for window in document.windows]
            with torch.autocast(device.type, torch.bfloat16, enabled=use_bf16):
                rows = forward_in_batches(network, windows, budget=1024)
            loss = _loss(step, rows)
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimizer.step()
            progress.set_postfix(loss=loss.item(), refresh=False)
            progress.update()
            if checkpoint and (number % CHECKPOINT_STEPS == 0 or number == len(steps)):
                state = {"weights": network.trained_weights(), "optimizer": optimizer.state_dict()}
                torch.save({**state, "steps": number}, checkpoint.with_suffix(".part"))
                checkpoint.with_suffix(".part").replace(checkpoint)
    return network.eval()


def _cut_steps(
    encoder: Encoder, examples: list[Example], recipe: Recipe, rng: random.Random
) -> Iterator[Step]:
    examples = rng.sample(examples, len(examples))
    documents = to_documents(encoder, [example.text for example in examples])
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
    losses = []
    scored = join_windows([document for _, document in step], rows)
    for (example, document), scores in zip(step, scored, strict=True):
        if example.positive is not None:
            target = torch.tensor(1 - LABEL_SMOOTHING if example.positive else LABEL_SMOOTHING)
            losses.append(cross_entropy(polarity_log_odds(scores), target))
        for span, kinds in example.sentences:
            if len(tokens := scores[document.tokens_in(span), OPINIONS]):
                target = torch.tensor([float(kind in kinds) for kind in OPINION_KINDS])
                losses.append(cross_entropy(tokens.amax(0), target, reduction="sum") / 2)
    return torch.stack(losses).mean()
