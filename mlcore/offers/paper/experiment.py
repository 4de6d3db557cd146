"""Runs each model at each size and seed, and averages precision, recall and F1."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support

from mlcore.errors import UserError
from mlcore.files import atomic_write
from mlcore.graph.knowledge import Knowledge
from mlcore.graph.offer import Offer
from mlcore.graph.outcome import Outcome
from mlcore.graph.queries import draw_facts
from mlcore.offers.labels import TASKS
from mlcore.offers.paper.network import train_and_score
from mlcore.offers.paper.recipe import Recipe
from mlcore.offers.paper.sets import Sets, balanced_sets, graph_features, paper_labels
from mlcore.training.fitting import Tracker

MIN_BALANCED = 200
FIGURES = ("precision", "recall", "f1")


def run_experiment(
    offers: Sequence[Offer],
    outcomes: Sequence[Outcome],
    knowledge: Knowledge,
    recipe: Recipe,
    folder: Path,
) -> Iterator[dict[str, Any]]:
    """Yield a result per task, size and model. Progress is kept in `folder`, to resume."""
    tasks = {task: balanced_sets(paper_labels(task, outcomes)) for task in TASKS}
    balanced = {task: len(sets.train) + 2 * len(sets.test) for task, sets in tasks.items()}
    if max(balanced.values()) < MIN_BALANCED:
        raise UserError(
            "Too few listings for the paper's experiment: its balanced sets hold at most "
            "{count}, and {needed} are needed.",
            count=max(balanced.values()),
            needed=MIN_BALANCED,
        )
    facts = draw_facts(offers, knowledge, outcomes)
    texts = [offer.text for offer in facts]
    for task, sets in tasks.items():
        if balanced[task] < MIN_BALANCED:
            yield {"task": task, "skipped": f"Its balanced set holds only {balanced[task]}."}
            continue
        for size in sorted({min(size // 2 * 2, len(sets.train)) for size in recipe.sizes}):
            for model in recipe.models:
                runs = []
                for seed in range(recipe.seeds):
                    train = sets.sample(size, seed)
                    graph = graph_features(task, facts, train)[:, : 0 if model == "bert" else None]
                    runs.append(_run(model, texts, graph, sets, train, recipe, seed, folder))
                means = {name: np.mean([run[name] for run in runs]) for name in FIGURES}
                yield {
                    "task": task,
                    "model": model,
                    "train": size,
                    "test": len(sets.test),
                    **{name: round(float(mean), 4) for name, mean in means.items()},
                    "runs": runs,
                }


def _run(
    model: str,
    texts: list[str],
    graph: np.ndarray,
    sets: Sets,
    train: list[int],
    recipe: Recipe,
    seed: int,
    folder: Path,
) -> dict[str, float]:
    scored, labels = sets.validation + sets.test, {at: sets.labels[at] for at in train}
    if model == "logistic":
        linear = LogisticRegression(max_iter=2000).fit(graph[train], list(labels.values()))
        return _measure(sets, linear.decision_function(graph[scored]))
    settings = asdict(recipe) | {"sizes": (), "seeds": 0, "models": ()}  # These change no one run.
    inputs = json.dumps([settings, seed, labels, scored, texts]).encode() + graph.tobytes()
    job = hashlib.sha256(inputs).hexdigest()[:24]
    result = folder / f"{job}.json"
    if not result.exists():
        log_odds = train_and_score(texts, graph, labels, scored, recipe, seed, Tracker(folder, job))
        with atomic_write(result) as file:
            file.write(json.dumps(log_odds.tolist()).encode())
        (folder / "paper.pt").unlink(missing_ok=True)
    return _measure(sets, np.array(json.loads(result.read_text())))


def _measure(sets: Sets, log_odds: np.ndarray) -> dict[str, float]:
    """Return test figures, averaged over both classes, at the best threshold on validation."""
    validation, test = np.split(log_odds, [len(sets.validation)])

    def figures(rows: list[int], said: np.ndarray) -> dict[str, float]:
        truth = [sets.labels[at] for at in rows]
        found = precision_recall_fscore_support(truth, said, average="macro", zero_division=0)
        return {name: round(float(value), 4) for name, value in zip(FIGURES, found, strict=False)}

    threshold = max(
        np.quantile(validation, np.linspace(0.02, 0.98, 49)),
        key=lambda cut: figures(sets.validation, validation > cut)["f1"],
    )
    return figures(sets.test, test > threshold)
