"""A market's trained model, and its file format."""

import gzip
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from mlcore.errors import UserError
from mlcore.offers.described import Described
from mlcore.offers.ensemble.folds import FOLDS, mean_of, voters
from mlcore.offers.ensemble.members import Ensemble
from mlcore.offers.extent import Extent
from mlcore.offers.format2.model import Format2Model
from mlcore.offers.inputs.space import InputSpace
from mlcore.offers.inputs.table import Table
from mlcore.offers.labels import TASKS
from mlcore.offers.scales import Odds, Ranges
from mlcore.offers.scores import Scores

FORMAT = 3
STARTING_PARTS = slice(2)
# What other cities teach may not hold in this one. This is its standard error, as a share of it.
BORROWED_ERROR = 0.4


@dataclass(frozen=True)
class OfferModel:
    knowledge: dict[str, Any]  # The classes of a loaded ontology.
    space: InputSpace
    extent: Extent
    starting: Ensemble  # A copy, so that an upgrade changes no trained model.
    local: Ensemble
    blends: dict[str, list[float]]
    scales: dict[str, Odds | Ranges]  # A task that the market cannot teach is absent.
    advising: list[str]  # The tasks on which it is measurably better than chance.
    hosts: dict[str, str]  # The host of each listing that it learnt from, by the listing's id.

    @property
    def tasks(self) -> list[str]:
        return list(self.scales)

    def scores(
        self, described: Sequence[Described], hosts: Sequence[str | None], with_draws: bool
    ) -> dict[str, Scores]:
        """Score offers, whose `hosts` are None unless the model learnt from them.

        Advice asks for draws, and gets the twin of visit with them.
        """
        table = self.space.table(described, [host or "" for host in hosts])
        tasks = list(self.blends) if with_draws else self.tasks
        parts = parts_of([self.starting, self.local], table, hosts, tasks, with_draws)
        found = {}
        for task, (values, draws) in parts.items():
            blend = np.array(self.blends[task])
            sampling = np.sqrt(FOLDS - 1) * np.tensordot(blend, draws, 1)
            borrowed = blend[STARTING_PARTS] @ values[STARTING_PARTS]
            doubt = BORROWED_ERROR * np.outer(borrowed, np.resize([1, -1], draws.shape[-1]))
            found[task] = Scores(blend @ values, sampling + doubt)
        return found

    def to_bytes(self) -> bytes:
        return packed({"format": FORMAT, **_members(self)})


def parts_of(
    ensembles: Sequence[Ensemble],
    table: Table,
    hosts: Sequence[str | None],
    tasks: Sequence[str],
    with_draws: bool = False,
) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Return each task's scores by part and offer, and also by part, offer and member."""
    values, draws = defaultdict(list), defaultdict(list)
    most_deals = max(ensemble.deals for ensemble in ensembles)
    for ensemble in ensembles:
        voting = voters(hosts, ensemble.deals)
        scores = ensemble.scores(table, tasks, voting | with_draws)
        for task in tasks:
            values[task].append(mean_of(scores[task], voting))
            draws[task].append(np.repeat(scores[task], most_deals // ensemble.deals, -1))
    return {task: (np.vstack(values[task]), np.vstack(draws[task])) for task in tasks}


def load_model(data: bytes) -> OfferModel | Format2Model:
    stored = unpacked(data)
    if (version := stored.pop("format")) == Format2Model.FORMAT:
        return Format2Model.from_json(stored)
    if version != FORMAT:
        raise UserError("This market's model was written by a newer release. Upgrade.")
    parts: dict[str, Any] = {
        "space": InputSpace.from_json(stored["space"]),
        "extent": Extent(**stored["extent"]),
        "starting": Ensemble.from_json(stored["starting"]),
        "local": Ensemble.from_json(stored["local"]),
        "scales": {
            task: (Odds if task in TASKS else Ranges)(**kept)
            for task, kept in stored["scales"].items()
        },
    }
    return OfferModel(**stored | parts)


def packed(content: object, level: int = 3) -> bytes:
    text = json.dumps(content, default=_plain, separators=(",", ":"))
    return gzip.compress(text.encode(), level, mtime=0)


def unpacked(data: bytes) -> dict[str, Any]:
    content: dict[str, Any] = json.loads(gzip.decompress(data))
    return content


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray) else _members(value)


def _members(instance: Any) -> dict[str, Any]:
    """Return a dataclass's fields without copying them, as `asdict` would slowly do."""
    return {field.name: getattr(instance, field.name) for field in fields(instance)}
