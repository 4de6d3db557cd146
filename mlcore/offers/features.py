"""Joins an offer's text and its graph facts into rows of numbers."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from mlcore.graph.queries import NUMBERS
from mlcore.offers.described import FIELDS, TEXTS, Described, completed
from mlcore.offers.measures import CATEGORIES, DERIVED, FILLINGS, Measures
from mlcore.offers.rows import Rows
from mlcore.text.segments import HAN

MIN_STATED = 20  # A field that fewer listings state is left out.
KNOTS = (0, 0.2, 0.4, 0.6, 0.8)  # A number's effect may bend at these percentiles.
NUMBER_SCALE = 1.8
STAND_INS = 2 * len(FILLINGS)
AXES = {"name": (24, 0.4), "description": (48, 0.7)}  # How many axes are kept, and their scale.
_WORD = re.compile(rf"[{HAN}]|[^\W{HAN}]{{2,30}}")


@dataclass(frozen=True)
class TagKind:
    field: str
    scale: float  # The smaller, the harder the linear model shrinks its weights.
    limit: int
    min_listings: int = 10
    is_words: bool = False  # Weighted as TF-IDF, and too many for the trees.


TAG_KINDS = {
    **{name: TagKind(name, 0.5, 150) for name in CATEGORIES},
    "amenities": TagKind("amenities", 0.28, 400),
    "entities": TagKind("description", 0.1, 150),
    "name_words": TagKind("name", 0.5, 3000, 5, is_words=True),
    "description_words": TagKind("description", 1.4, 20_000, 5, is_words=True),
}
# What the benchmark can leave out, to measure what each adds.
PARTS = {
    "text": {"name_words", "description_words", *TEXTS},
    "amenities": {"amenities"},
    "entities": {"entities"},
}


@dataclass(frozen=True)
class FeatureSpace:
    """Defines the columns of one market. They are fitted on its offers, never on labels."""

    fields: list[str]
    measures: Measures
    percentiles: dict[str, list[list[float]]]  # Each measure's values, and their ranks.
    tags: dict[str, dict[str, float]]  # For each kind, the share of offers with each tag.
    axes: dict[str, list[list[float]]]
    means: list[float]  # The mean of each linear column.
    stand_ins: list[list[float]]  # Real listings' tree columns, tried in place of missing ones.

    @classmethod
    def fit(cls, market: Sequence[Described], without: Collection[str] = ()) -> tuple[Self, Rows]:
        """Return the space, and the market's rows to train on, which have no gaps."""
        omitted = {name for part in without for name in PARTS[part]}
        fields = [
            field for field in FIELDS if sum(offer.states(field) for offer in market) >= MIN_STATED
        ]
        measures, whole = Measures.fit(market, fields), completed(market, fields)
        numbers = [measures.of(offer) for offer in whole]
        percentiles = {
            name: _percentiles([row[name] for row in numbers if name in row])
            for name in sorted({name for row in numbers for name in row})
            if DERIVED.get(name, name) in set(fields) - omitted
        }
        tags = {
            name: _common_tags(whole, name)
            for name, kind in TAG_KINDS.items()
            if kind.field in fields and name not in omitted
        }
        axes = {name: _axes(whole, name) for name in TEXTS if name in set(fields) - omitted}
        space = cls(fields, measures, percentiles, tags, axes, [], [])
        rows = space.rows(whole)
        by_amenities = np.argsort([len(offer.facts.amenities) for offer in whole], kind="stable")
        chosen = [part[len(part) // 2] for part in np.array_split(by_amenities, STAND_INS)]
        means, stand_ins = rows.linear.mean(axis=0).tolist(), rows.trees[chosen].tolist()
        return replace(space, means=means, stand_ins=stand_ins), rows

    def rows(self, described: Sequence[Described]) -> Rows:
        tries_of = map(self._tries, described)
        filled = [(at, attempt) for at, count in enumerate(tries_of) for attempt in range(count)]
        offers = [described[at] for at, _ in filled]
        measured = [
            self.measures.of(described[at], attempt % len(FILLINGS)) for at, attempt in filled
        ]
        linear = [sparse.csr_array((len(offers), 0))]
        trees = [np.zeros((len(offers), 1))]  # LightGBM needs a column, even if nothing is stated.
        for name, (values, ranks) in self.percentiles.items():
            rank = np.interp([numbers.get(name, 0) for numbers in measured], values, ranks)[:, None]
            bends = np.maximum(rank - KNOTS, 0) - np.square(np.subtract(1, KNOTS)) / 2
            linear.append(sparse.csr_array(NUMBER_SCALE * bends))
            trees.append(rank)
        for name, shares in self.tags.items():
            kind, share = TAG_KINDS[name], np.array(list(shares.values()))
            held = _one_hot((_tags(offer, name) for offer in offers), self._positions[name])
            if kind.is_words:
                held = normalize(held * (1 - np.log(share))) if shares else held
            else:
                trees.append(held.toarray())
            linear.append(sparse.csr_array(kind.scale * held))
        for name in self.axes:
            linear.append(sparse.csr_array(self._projected(offers, name)))
        stated = np.array(
            [[field in NUMBERS or offer.states(field) for field in self.fields] for offer in offers]
        )
        stacked = sparse.hstack(linear, format="csr", dtype=np.float32)
        table, (owners, tries) = np.hstack(trees, dtype=np.float32), np.transpose(filled)
        for field, is_stated in zip(self.fields, stated.T, strict=True):
            if not is_stated.all():
                columns = [owner == field for owner, _ in self.tree_columns]
                stand_ins = np.array(self.stand_ins)[:, columns]
                table[np.ix_(~is_stated, columns)] = stand_ins[tries[~is_stated]]
        return Rows(stacked, stated, table, owners)

    def _tries(self, offer: Described) -> int:
        missing = {field for field in self.fields if not offer.states(field)}
        return STAND_INS if missing - NUMBERS.keys() else len(FILLINGS) if missing else 1

    def _projected(self, offers: Sequence[Described], name: str) -> np.ndarray:
        """Project a text's vectors onto the market's principal axes."""
        mean, *axes = np.array(self.axes[name])
        vectors = np.array([offer.vectors.get(name, mean) for offer in offers])
        return np.asarray(AXES[name][1] * (vectors - mean) @ np.transpose(axes))

    def known_share(self, offer: Described) -> float:
        """Return the share of the description's words that the market uses too."""
        words, known = _words(offer, "description"), self.tags.get("description_words")
        return float(np.mean([word in known for word in words])) if known and words else 1.0

    @cached_property
    def linear_columns(self) -> list[tuple[str, str]]:
        """List each column's field, and its tag or measure."""
        measures = [(DERIVED.get(name, name), name) for name in self.percentiles for _ in KNOTS]
        tags = [(TAG_KINDS[name].field, tag) for name in self.tags for tag in self.tags[name]]
        return measures + tags + [(name, "") for name in self.axes for _ in self.axes[name][1:]]

    @cached_property
    def tree_columns(self) -> list[tuple[str, str]]:
        kinds = [name for name in self.tags if not TAG_KINDS[name].is_words]
        measures = [(DERIVED.get(name, name), name) for name in self.percentiles]
        tags = [(TAG_KINDS[name].field, tag) for name in kinds for tag in self.tags[name]]
        return [("", ""), *measures, *tags]

    @cached_property
    def _positions(self) -> dict[str, dict[str, int]]:
        return {name: {tag: at for at, tag in enumerate(self.tags[name])} for name in self.tags}


def _words(offer: Described, field: str) -> list[str]:
    return _WORD.findall(offer.facts.words.get(field, "").casefold())


def _tags(offer: Described, name: str) -> Iterable[str]:
    kind = TAG_KINDS[name]
    if kind.is_words:
        words = _words(offer, kind.field)
        return {*words, *map(" ".join, pairwise(words))}
    if name in CATEGORIES:
        return {offer.facts.words.get(name, "").casefold()}
    return offer.facts.amenities if name == "amenities" else offer.facts.entities


def _common_tags(market: Sequence[Described], name: str) -> dict[str, float]:
    kind, counts = TAG_KINDS[name], Counter(tag for offer in market for tag in _tags(offer, name))
    common = sorted((-count, tag) for tag, count in counts.items() if count >= kind.min_listings)
    return {tag: -count / len(market) for count, tag in common[: kind.limit]}


def _one_hot(tags: Iterable[Iterable[str]], positions: dict[str, int]) -> sparse.csr_array:
    rows = [np.sort([positions[tag] for tag in held if tag in positions]) for held in tags]
    columns, ends = np.concatenate(rows).astype(np.int32), np.cumsum([0, *map(len, rows)])
    ones = np.ones(len(columns), np.float32)
    return sparse.csr_array((ones, columns, ends), shape=(len(rows), len(positions)))


def _percentiles(values: list[float]) -> list[list[float]]:
    points = np.unique(np.quantile(values, np.linspace(0, 1, 101), method="nearest"))
    below, through = (np.searchsorted(np.sort(values), points, side) for side in ("left", "right"))
    return [points.tolist(), ((below + through) / 2 / len(values)).tolist()]


def _axes(market: Sequence[Described], name: str) -> list[list[float]]:
    """Return the mean vector, followed by the principal axes."""
    vectors = np.array([offer.vectors[name] for offer in market])
    _, axes = np.linalg.eigh(np.cov(vectors, rowvar=False))
    found: list[list[float]] = np.vstack([vectors.mean(0), axes.T[-AXES[name][0] :]]).tolist()
    return found
