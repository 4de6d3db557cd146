"""Why the share of positive reviews moved between two periods."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlcore.sentiment.results import ASPECTS
from mlcore.statistics.exact import holm, p_value
from mlcore.statistics.intervals import Estimate, Share, weighted_sum
from mlcore.statistics.sample import Group, Sample

# With no real change, a comparison may claim one 5% of the time. The overall share's two tests
# and the aspects divide that between them.
OVERALL_ALPHA = 0.025
ASPECTS_ALPHA = 0.02

Verdict = Literal["noise", "mix", "real", "unclear"]
Pairs = list[tuple[Share, Share]]  # For each group, before and after.


@dataclass(frozen=True)
class GroupChange:
    source: str
    language: str
    before: Share  # Of positive reviews.
    after: Share
    mix: float  # What the shift in its weight added to the change.


@dataclass(frozen=True)
class AspectChange:
    aspect: str
    before: Share  # Of reviews that complain of it.
    after: Share
    change: Estimate  # In that share, like for like.
    moved: bool
    part: float  # Of the real change in the positive share.


@dataclass(frozen=True)
class Change:
    """`total` is `mix` plus `real`, and `real` is the aspects' parts plus `unnamed`."""

    before: Share
    after: Share
    total: Estimate
    mix: Estimate
    real: Estimate
    exceeds_noise: bool  # Of the total.
    real_p_value: float
    groups: list[GroupChange]
    aspects: list[AspectChange]
    unnamed: float  # From negative reviews that complain of no aspect.

    @property
    def is_comparable(self) -> bool:
        """If no group is in both periods, the change cannot be split."""
        return any(one.before.count and one.after.count for one in self.groups)

    @property
    def is_borderline(self) -> bool:
        return self.verdict == "noise" and (self.total.is_clear or self.real.is_clear)

    @property
    def verdict(self) -> Verdict:
        if self.real_p_value <= OVERALL_ALPHA:
            return "real"
        if not self.exceeds_noise:
            return "noise"
        is_mostly_mix = self.mix.is_clear and abs(self.mix.value) >= abs(self.real.value)
        return "mix" if self.is_comparable and is_mostly_mix else "unclear"


def explain_change(before: Sample, after: Sample) -> Change | None:
    """None if a period has no review."""
    if not (len(before) and len(after)):
        return None
    groups = sorted({*before.groups, *after.groups})
    codes = before.codes(groups), after.codes(groups)
    counts = np.array([np.bincount(some, minlength=len(groups)) for some in codes])
    # Mantel and Haenszel's weights. A group that only one period has gets none.
    weights = counts.prod(0) / counts.sum(0)
    weights = weights / (weights.sum() or 1)

    def sums(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        values = zip(codes, (first, second), strict=True)
        return np.array([np.bincount(some, value, len(groups)) for some, value in values])

    def pairs(first: np.ndarray, second: np.ndarray) -> Pairs:
        by_group = np.stack([sums(first, second).astype(int), counts]).T.tolist()
        return [(Share(*early), Share(*late)) for early, late in by_group]

    positive = pairs(before.positive, after.positive)
    overall = _pooled(positive)
    complaints = {
        aspect: pairs(before.complaints[:, at], after.complaints[:, at])
        for at, aspect in enumerate(ASPECTS)
    }
    moved = holm({aspect: p_value(some) for aspect, some in complaints.items()}, ASPECTS_ALPHA)
    parts = []
    for early, late in zip(_blame(before).T, _blame(after).T, strict=True):
        rates = sums(early, late) / np.maximum(counts, 1)
        parts.append(float(weights @ (rates[0] - rates[1])))
    real = _difference(positive, weights, weights)
    return Change(
        *overall,
        total=weighted_sum(zip((-1, 1), overall, strict=True)),
        mix=_difference(positive, *(some / some.sum() - weights for some in counts)),
        real=real,
        exceeds_noise=p_value([overall]) <= OVERALL_ALPHA,
        real_p_value=p_value(positive),
        groups=_group_changes(groups, positive, real.value),
        aspects=[
            AspectChange(
                name, *_pooled(some), _difference(some, weights, weights), name in moved, p
            )
            for (name, some), p in zip(complaints.items(), parts[:-1], strict=True)
        ],
        unnamed=parts[-1],
    )


def _pooled(pairs: Pairs) -> tuple[Share, Share]:
    before, after = (
        Share(sum(share.hits for share in side), sum(share.count for share in side))
        for side in zip(*pairs, strict=True)
    )
    return before, after


def _difference(pairs: Pairs, early: np.ndarray, late: np.ndarray) -> Estimate:
    """The later shares less the earlier ones, each with its group's weight."""
    before, after = zip(*pairs, strict=True)
    weights = [*(-early).tolist(), *late.tolist()]
    return weighted_sum(zip(weights, before + after, strict=True))


def _blame(sample: Sample) -> np.ndarray:
    """A negative review is split evenly among its complaints; the last column is for none."""
    named = np.column_stack([sample.complaints, ~sample.complaints.any(1)])
    blame: np.ndarray = named / named.sum(1, keepdims=True) * ~sample.positive[:, None]
    return blame


def _group_changes(groups: list[Group], positive: Pairs, real: float) -> list[GroupChange]:
    all_before, all_after = _pooled(positive)

    def level(before: Share, after: Share) -> float:
        """The positive share over both periods, had there been no real change."""
        return (before.hits + after.hits - real * after.count) / (before.count + after.count)

    return [
        GroupChange(
            *group,
            before,
            after,
            (after.count / all_after.count - before.count / all_before.count)
            * (level(before, after) - level(all_before, all_after)),
        )
        for group, (before, after) in zip(groups, positive, strict=True)
    ]
