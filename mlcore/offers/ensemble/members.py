"""Trains and runs an ensemble's members. Each has a linear model and trees for every task."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import lightgbm
import numpy as np

from mlcore.offers.ensemble.design import Design, Number, only_helps, tells_price
from mlcore.offers.ensemble.folds import host_weights, left_out
from mlcore.offers.ensemble.linear import fit_lines
from mlcore.offers.ensemble.trees import PRICE_SETTINGS, fit_trees
from mlcore.offers.inputs.table import Table
from mlcore.offers.labels import PRICE

PENALTY, PRICE_PENALTY = 25, 12
UNIT = 1e-4  # Weights are stored as whole multiples of this.
# Some amenities, such as "Essentials", mark a list that nobody has kept up, and so an idle listing.
# Only the learners of visit may use that. Their twin may not, and advice on amenities rests on it.
VISIT_TWIN = "visit_twin"


def with_twin(targets: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return targets | {VISIT_TWIN: targets["visit"]} if "visit" in targets else targets


@dataclass(frozen=True)
class Recipe:
    deals: int  # How many times the hosts are dealt into folds.
    min_hosts: int  # A word that fewer hosts use is not read.
    trees: dict[str, Any] = field(default_factory=dict)  # Changes to LightGBM's settings.


@dataclass(frozen=True)
class Ensemble:
    design: Design
    deals: int
    lines: dict[str, np.ndarray]  # By task, a row for each member, in whole units.
    trees: dict[str, list[str]]

    @classmethod
    def fit(
        cls,
        table: Table,
        hosts: Sequence[str],
        targets: dict[str, np.ndarray],
        recipe: Recipe,
        on_task: Callable[[], object] = lambda: None,
    ) -> Self:
        """Train on `targets`, in which NaN marks a listing that says nothing on that task."""
        design, targets = Design.fit(table, hosts, recipe.min_hosts), with_twin(targets)
        plain, names = design.plain(table), design.plain_names
        weights = ~left_out(hosts, recipe.deals) * host_weights(hosts)[:, None]
        lines = _fit_lines(design, table, plain, targets, weights)
        trees: dict[str, list[str]] = {}
        for task, values in targets.items():
            rows = plain * ~tells_price(names) if task == PRICE else plain
            settings = (PRICE_SETTINGS if task == PRICE else {}) | recipe.trees
            trees[task] = [
                fit_trees(
                    rows[learnt],
                    values[learnt],
                    member[learnt],
                    _rising(task, names),
                    settings | {"seed": seed},
                )
                for seed, member in enumerate(weights.T)
                for learnt in [(member > 0) & ~np.isnan(values)]
            ]
            on_task()
        return cls(design, recipe.deals, lines, trees)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        numbers = {name: Number(**kept) for name, kept in stored["design"]["numbers"].items()}
        design = Design(**stored["design"] | {"numbers": numbers})
        lines = {task: np.array(rows, np.int32) for task, rows in stored["lines"].items()}
        return cls(design, stored["deals"], lines, stored["trees"])

    def scores(
        self, table: Table, tasks: Sequence[str], asked: np.ndarray
    ) -> dict[str, np.ndarray]:
        """Return each task's linear and then its trees' scores, by offer and member.

        Only those that are `asked` for can be relied on.
        """
        plain, words = self.design.plain(table), self.design.words(table)
        bent, found = self.design.bent(plain).astype(float), {}
        for task in tasks:
            lines = self._weights[task]
            linear = bent @ lines[: bent.shape[1]] + words @ lines[bent.shape[1] : -1] + lines[-1]
            boosted = np.zeros_like(linear)
            for member, booster in enumerate(self._boosters[task]):
                if (rows := asked[table.owners, member]).any():
                    boosted[rows, member] = booster.predict(plain[rows], num_threads=1)
            found[task] = np.array([table.per_offer(linear), table.per_offer(boosted)])
        return found

    @cached_property
    def _weights(self) -> dict[str, np.ndarray]:
        return {task: UNIT * np.transpose(lines).copy() for task, lines in self.lines.items()}

    @cached_property
    def _boosters(self) -> dict[str, list[lightgbm.Booster]]:
        return {
            task: [lightgbm.Booster(model_str=text) for text in texts]
            for task, texts in self.trees.items()
        }


def _rising(task: str, names: Sequence[str]) -> np.ndarray:
    return np.asarray(only_helps(names) & (task != "visit"))


def _fit_lines(
    design: Design,
    table: Table,
    plain: np.ndarray,
    targets: dict[str, np.ndarray],
    weights: np.ndarray,
) -> dict[str, np.ndarray]:
    names, members = design.bent_names, weights.shape[1]
    values = np.repeat(np.column_stack(list(targets.values())), members, axis=1)
    is_price = np.repeat([task == PRICE for task in targets], members)
    unread = tells_price(names)[:, None] & is_price
    rising = np.repeat(np.column_stack([_rising(task, names) for task in targets]), members, axis=1)
    lines = fit_lines(
        design.bent(plain),
        design.words(table),
        np.nan_to_num(values),
        np.tile(weights, len(targets)) * ~np.isnan(values),
        np.where(is_price, PRICE_PENALTY, PENALTY),
        (np.where(unread | rising, 0, -np.inf), np.where(unread, 0, np.inf)),
    )
    by_task = np.split((lines.T / UNIT).round().astype(np.int32), len(targets))
    return dict(zip(targets, by_task, strict=True))
