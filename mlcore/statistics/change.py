"""Explains why the share of positive reviews moved between two periods.

A group is the reviews of one source and language. The "mix" part of a change comes from the groups'
sizes shifting, and the "real" part from opinions shifting within the groups.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlcore.sentiment.results import SPECIFIC_ASPECTS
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
    before: Share  # The share of positive reviews.
    after: Share
    mix: float  # What the shift in its weight added to the change.


@dataclass(frozen=True)
class AspectChange:
    aspect: str
    before: Share  # The share of reviews that complain of it.
    after: Share
    change: Estimate  # The change in that share, within the groups.
    moved: bool
    part: float  # Its part of the real change in the positive share.


@dataclass(frozen=True)
class Change:
    """`total` is `mix` plus `real`, and `real` is the aspects' parts plus `unnamed`."""

    before: Share
    after: Share
    total: Estimate
    mix: Estimate
    real: Estimate
    exceeds_noise: bool  # Whether the total change is more than chance would give.
    real_p_value: float
    groups: list[GroupChange]
    aspects: list[AspectChange]
    unnamed: float  # The part from negative reviews that complain of no aspect.

    @property
    def is_comparable(self) -> bool:
        """Say whether any group is in both periods. If none is, the change cannot be split."""
        return any(group.before.count and group.after.count for group in self.groups)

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
    """Split the change into its causes, or return None if a period has no review."""
    if not (len(before) and len(after)):
        return None
    groups = sorted({*before.groups, *after.groups})
    codes = before.codes(groups), after.codes(groups)
    counts = np.array([np.bincount(side, minlength=len(groups)) for side in codes])
    # Mantel and Haenszel's weights. A group that only one period has gets none.
    weights = counts.prod(0) / counts.sum(0)
    weights = weights / (weights.sum() or 1)

    def sums(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        values = zip(codes, (first, second), strict=True)
        return np.array([np.bincount(side, value, len(groups)) for side, value in values])

    def pairs(first: np.ndarray, second: np.ndarray) -> Pairs:
        by_group = np.stack([sums(first, second).astype(int), counts]).T.tolist()
        return [(Share(*early), Share(*late)) for early, late in by_group]

    positive = pairs(before.positive, after.positive)
    overall = _pooled(positive)
    complaints = {
        aspect: pairs(before.complaints[:, at], after.complaints[:, at])
        for at, aspect in enumerate(SPECIFIC_ASPECTS)
    }
    moved = holm({aspect: p_value(shares) for aspect, shares in complaints.items()}, ASPECTS_ALPHA)
    parts = []
    for early, late in zip(_blame(before).T, _blame(after).T, strict=True):
        rates = sums(early, late) / np.maximum(counts, 1)
        parts.append(float(weights @ (rates[0] - rates[1])))
    real = _difference(positive, weights, weights)
    return Change(
        *overall,
        total=weighted_sum(zip((-1, 1), overall, strict=True)),
        mix=_difference(positive, *(side / side.sum() - weights for side in counts)),
        real=real,
        exceeds_noise=p_value([overall]) <= OVERALL_ALPHA,
        real_p_value=p_value(positive),
        groups=_group_changes(groups, positive, real.value),
        aspects=[
            AspectChange(
                name, *_pooled(shares), _difference(shares, weights, weights), name in moved, part
            )
            for (name, shares), part in zip(complaints.items(), parts[:-1], strict=True)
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
    """Return the later shares less the earlier ones, each with its group's weight."""
    before, after = zip(*pairs, strict=True)
    weights = [*(-early).tolist(), *late.tolist()]
    return weighted_sum(zip(weights, before + after, strict=True))


def _blame(sample: Sample) -> np.ndarray:
    """Split each negative review evenly among its complaints. The last column is for none."""
    named = np.column_stack([sample.complaints, ~sample.complaints.any(1)])
    blame: np.ndarray = named / named.sum(1, keepdims=True) * ~sample.positive[:, None]
    return blame


def _group_changes(groups: list[Group], positive: Pairs, real: float) -> list[GroupChange]:
    all_before, all_after = _pooled(positive)

    def level(before: Share, after: Share) -> float:
        """Return the positive share over both periods, had there been no real change."""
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
