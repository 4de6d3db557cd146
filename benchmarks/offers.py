"""Measures the offer models: python benchmarks/offers.py DATA_FOLDER [--paper FOLDER]"""

import argparse
from functools import cache
from pathlib import Path

import numpy as np
import offer_spread
from markets import read_market
from sklearn.metrics import roc_auc_score
from tables import head, row

from mlcore.graph.amenities import Amenities
from mlcore.graph.coverage import amenity_coverage
from mlcore.graph.knowledge import Knowledge
from mlcore.inference.embedding import TextEmbedder
from mlcore.offers.baselines import BASELINES, baseline_chances
from mlcore.offers.encoders import DEFAULT_ENGLISH_ENCODER, ENGLISH
from mlcore.offers.evaluation import calibration_error, host_draws
from mlcore.offers.features import PARTS
from mlcore.offers.labels import TASKS, Labelling
from mlcore.offers.paper.experiment import run_experiment
from mlcore.offers.paper.recipe import Recipe
from mlcore.offers.predictor import Predictor, Tools
from mlcore.offers.training import fit_model, labelled, read_listings
from mlcore.sentiment.card import DEFAULT_ENCODER

MARKETS = ("manchester-2023", "dublin-2021", "bristol-2025", "brisbane-2025")
PAPER_MARKETS = ("london-2020", "dublin-2021")
TWO_CORES = Recipe(sizes=(3000,), seeds=1, epochs=2, batch_size=16, tokens=64, head_rate=3e-4)
TOOLS = Tools(
    cache(
        lambda kind: TextEmbedder(DEFAULT_ENGLISH_ENCODER if kind == ENGLISH else DEFAULT_ENCODER)
    )
)


class Trial:
    """A trial trains a model on some listings, and tries it on others."""

    def __init__(self, learnt, tried):
        self.market = read_listings(*learnt, TOOLS)
        self.model, self.lessons = fit_model(self.market, TOOLS, Labelling())
        self.try_on(tried)

    def try_on(self, tried):
        self.offers, self.outcomes = tried
        self.described = Predictor(self.model, TOOLS).describe(self.offers)
        self.usable = {task: labelled(task, self.outcomes, Labelling()) for task in TASKS}

    def labels(self, task):
        return self.usable[task][1]

    def hosts(self, task):
        return [self.offers[index].host for index in self.usable[task][0]]

    def chances(self, without=()):
        model = fit_model(self.market, TOOLS, Labelling(), without)[0] if without else self.model
        found = Predictor(model, TOOLS).chances(self.offers, self.described)
        self.outside = np.mean([bool(result.outside) for result in found])
        return {
            task: np.array([getattr(found[index], task) for index in self.usable[task][0]])
            for task in TASKS
        }

    def baseline(self, name, task):
        space, lesson = self.model.space, self.lessons[task]
        scored = space.rows(self.described)[self.usable[task][0]]
        return baseline_chances(name, space, lesson.rows, lesson.labels, scored)


def split(offers, outcomes):
    sides = [
        [index for index, offer in enumerate(offers) if (int(offer.host_id) % 4 == 0) == is_test]
        for is_test in (False, True)
    ]
    return [
        ([offers[index] for index in side], [outcomes[index] for index in side]) for side in sides
    ]


def mean_gain(trials, task, better, worse):
    """Return the mean gain in AUC over the markets, with a 95% interval from resampling hosts."""
    gains = [
        [
            roc_auc_score(trial.labels(task), first, sample_weight=weights)
            - roc_auc_score(trial.labels(task), second, sample_weight=weights)
            for weights in (None, *host_draws(trial.hosts(task), seed))
        ]
        for seed, (trial, first, second) in enumerate(zip(trials, better, worse, strict=True))
    ]
    gain, *draws = np.mean(gains, axis=0)
    low, high = np.quantile(draws, [0.025, 0.975])
    return f"{gain:+.3f} ({low:+.3f} to {high:+.3f})"


def held_out_hosts(trials, ours):
    head("Task", "Market", "Listings", "Rate", "Calibration error", "Default", *BASELINES)
    gains = []
    for task in TASKS:
        theirs = {name: [trial.baseline(name, task) for trial in trials] for name in BASELINES}
        columns, table = [[by_task[task] for by_task in ours], *theirs.values()], []
        for market, trial, *chances in zip(MARKETS, trials, *columns, strict=True):
            labels = trial.labels(task)
            table.append([calibration_error(labels, chances[0])])
            table[-1] += [roc_auc_score(labels, predicted) for predicted in chances]
            row(task, market, f"{len(labels):,}", f"{labels.mean():.0%}", *figures(table[-1]))
        row(task, "mean", "", "", *figures(np.mean(table, axis=0)))
        gains.append([mean_gain(trials, task, columns[0], theirs[name]) for name in BASELINES[:2]])
    head("Default, in mean AUC, against", *TASKS)
    for name, *cells in zip(BASELINES[:2], *gains, strict=True):
        row(name, *cells)


def what_each_adds(trials, ours):
    head("Added to all the rest", *TASKS)
    for parts in [*([part] for part in PARTS), list(PARTS)]:
        lacking = [trial.chances(without=parts) for trial in trials]
        pairs = {
            task: [[by_task[task] for by_task in side] for side in (ours, lacking)]
            for task in TASKS
        }
        row(", ".join(parts), *(mean_gain(trials, task, *pairs[task]) for task in TASKS))


def carried_over(trial, name, tried):
    trial.try_on(tried)
    found = trial.chances()
    for task in TASKS:
        labels, trees = trial.labels(task), trial.baseline("trees", task)
        aucs = [roc_auc_score(labels, predicted) for predicted in (found[task], trees)]
        cells = figures([*aucs, calibration_error(labels, found[task])])
        row(name, task, f"{len(labels):,}", *cells, f"{trial.outside:.0%}")


def figures(values):
    return [f"{value:.3f}" for value in values]


def default_model(data):
    head("Market", "Amenity mentions", "Mapped")
    for path in sorted((data / "listings").glob("*-20??.csv.gz")):
        name = path.name.partition(".")[0]
        found = amenity_coverage(read_market(data, name)[0], Amenities())
        row(name, f"{found['mentions']:,}", f"{found['mapped']:.2%}")

    splits = [split(*read_market(data, name)) for name in MARKETS]
    trials = [Trial(*sides) for sides in splits]
    ours = [trial.chances() for trial in trials]
    held_out_hosts(trials, ours)
    what_each_adds(trials, ours)

    head("Trained, tried", "Task", "Listings", "Default", "trees", "Calibration error", "Outside")
    for name, (_, tried) in list(zip(MARKETS, splits, strict=True))[1:]:
        carried_over(trials[0], f"{MARKETS[0]}, {name}", tried)
    (earlier, _), (later, tried) = (
        split(*read_market(data, f"mornington-{y}")) for y in (2022, 2023)
    )
    for year, learnt in ((2022, earlier), (2023, later)):
        carried_over(Trial(learnt, ([], [])), f"mornington-{year}, mornington-2023", tried)


def paper(data, folder, recipe):
    head("Market", "Task", "Train", "Test", "Model", "Precision", "Recall", "F1")
    for name in PAPER_MARKETS:
        offers, outcomes = read_market(data, name)
        for result in run_experiment(offers, outcomes, Knowledge.of_market(offers), recipe, folder):
            shares = (f"{100 * result[figure]:.1f}" for figure in ("precision", "recall", "f1"))
            row(
                name,
                result["task"],
                f"{result['train']:,}",
                f"{result['test']:,}",
                result["model"],
                *shares,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--paper", type=Path, help="also run the paper's models, resuming from here"
    )
    parser.add_argument(
        "--full", action="store_true", help="with all the paper's settings: for a GPU"
    )
    arguments = parser.parse_args()
    default_model(arguments.data)
    offer_spread.report(TOOLS)
    if arguments.paper:
        paper(arguments.data, arguments.paper, Recipe() if arguments.full else TWO_CORES)
