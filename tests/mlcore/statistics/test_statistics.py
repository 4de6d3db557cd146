"""Seeded simulations. The bounds on a rate leave room for the simulation's own error."""

import numpy as np
import pytest
from scipy.stats import fisher_exact

from mlcore.sentiment.results import SPECIFIC_ASPECTS
from mlcore.statistics.change import explain_change
from mlcore.statistics.costs import complaint_costs
from mlcore.statistics.exact import holm, p_value
from mlcore.statistics.intervals import Share, bounded_mean, weighted_sum
from mlcore.statistics.sample import Sample
from tests.simulated import EVEN, PENALTIES, guests, ratings

HARSHER = (0.8, 0.1, 0.1)
KINDER = (0.1, 0.8, 0.1)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def holds(estimate, truth):
    return estimate.low <= truth <= estimate.high


def claims_real_change(change):
    return change.verdict == "real" or any(item.moved for item in change.aspects)


@pytest.mark.parametrize(("count", "truth"), [(20, 0.85), (60, 0.9), (200, 0.97), (1000, 0.5)])
def test_a_shares_interval_covers(rng, count, truth):
    intervals = [Share(int(hits), count).interval for hits in rng.binomial(count, truth, 4000)]
    assert 0.93 <= np.mean([low <= truth <= high for low, high in intervals]) <= 0.98


@pytest.mark.parametrize("count", [15, 60, 400])
@pytest.mark.parametrize("shares", [(0.02, 0.02, 0.05, 0.11, 0.8), (0.1, 0.1, 0.2, 0.3, 0.3)])
def test_a_mean_ratings_interval_covers(rng, count, shares):
    truth = np.dot(shares, range(1, 6))
    samples = rng.choice(range(1, 6), (1500, count), p=shares).tolist()
    assert 0.93 <= np.mean([holds(bounded_mean(item, 5), truth) for item in samples]) <= 0.99


def test_five_perfect_ratings_prove_little():
    assert bounded_mean([5] * 5, 5).low < 3
    assert bounded_mean([4] * 5, 5).low < 3.5


def test_newcombes_published_example():
    change = weighted_sum([(1, Share(56, 70)), (-1, Share(48, 80))])
    assert (change.low, change.high) == pytest.approx((0.0524, 0.3339), abs=1e-4)


@pytest.mark.parametrize("table", [(3, 10, 9, 12), (0, 5, 0, 7), (900, 1000, 8500, 10_000)])
def test_one_group_is_fishers_test(table):
    a, m, b, n = table
    tails = [fisher_exact([[a, m - a], [b, n - b]], side).pvalue for side in ("less", "greater")]
    assert p_value([(Share(a, m), Share(b, n))]) == pytest.approx(min(1, 2 * min(tails)))


def test_a_result_far_out_in_either_tail_is_significant():
    few, many = Share(10, 5000), Share(4000, 5000)
    assert p_value([(few, many)]) == p_value([(many, few)]) == 0


def test_holm_stops_at_the_first_failure():
    assert holm({"a": 0.01, "b": 0.03, "c": 0.04}, 0.05) == {"a"}
    assert holm({"a": 0.01, "b": 0.02, "c": 0.04}, 0.05) == {"a", "b", "c"}


@pytest.mark.parametrize("sizes", [(30, 15), (300, 100), (1500, 1500)])
def test_with_no_change_at_most_one_comparison_in_twenty_claims_any(rng, sizes):
    changes = [explain_change(*(guests(rng, size) for size in sizes)) for _ in range(800)]
    assert (
        np.mean([claims_real_change(change) or change.verdict != "noise" for change in changes])
        <= 0.05
    )
    assert 0.93 <= np.mean([holds(change.total, 0) for change in changes]) <= 0.98
    assert 0.93 <= np.mean([holds(change.real, 0) for change in changes]) <= 0.99
    assert np.mean([holds(item.change, 0) for change in changes for item in change.aspects]) >= 0.93


@pytest.mark.parametrize("aspect", ["cleanliness", "service"])
def test_a_planted_drop_is_found_and_blamed_on_its_aspect(rng, aspect):
    changes = [
        explain_change(guests(rng, 600), guests(rng, 300, **{aspect: 0.5})) for _ in range(100)
    ]
    assert (
        np.mean([change.verdict == "real" and change.real.value < 0 for change in changes]) >= 0.9
    )
    assert (
        np.mean([[a.aspect for a in change.aspects if a.moved] == [aspect] for change in changes])
        >= 0.9
    )
    assert all(
        min(change.aspects, key=lambda item: item.part).aspect == aspect for change in changes
    )


def test_a_pure_shift_in_mix_is_called_that(rng):
    changes = [
        explain_change(guests(rng, 800, KINDER), guests(rng, 800, HARSHER)) for _ in range(400)
    ]
    assert np.mean([change.verdict == "mix" for change in changes]) >= 0.9
    assert np.mean(list(map(claims_real_change, changes))) <= 0.05
    truth = guests(rng, 10**5, HARSHER).positive.mean() - guests(rng, 10**5, KINDER).positive.mean()
    assert 0.92 <= np.mean([holds(change.mix, truth) for change in changes]) <= 0.99


def test_a_drop_that_a_kinder_mix_hides_is_found(rng):
    change = explain_change(guests(rng, 4000, HARSHER), guests(rng, 4000, KINDER, service=0.4))
    assert (change.exceeds_noise, change.verdict) == (False, "real")
    assert change.real.high < 0 < change.mix.low


def test_periods_with_no_source_in_common_cannot_be_told_apart(rng):
    change = explain_change(guests(rng, 500, (0, 1, 0)), guests(rng, 500, (1, 0, 0)))
    assert (change.exceeds_noise, change.verdict) == (True, "unclear")
    assert explain_change(guests(rng, 0), guests(rng, 9)) is None


def test_the_parts_add_up(rng):
    for _ in range(200):
        before, after = (guests(rng, rng.integers(1, 60), rng.dirichlet([0.5] * 3)) for _ in "ab")
        change = explain_change(before, after)
        total = after.positive.mean() - before.positive.mean()
        assert change.total.value == pytest.approx(total)
        assert change.mix.value + change.real.value == pytest.approx(total)
        assert sum(item.mix for item in change.groups) == pytest.approx(change.mix.value)
        parts = sum(item.part for item in change.aspects) + change.unnamed
        assert parts == pytest.approx(change.real.value)


@pytest.mark.parametrize("count", [100, 600])
def test_costs_cover_the_truth_and_rank_by_it(rng, count):
    truth = dict(
        zip(SPECIFIC_ASPECTS, guests(rng, 10**5).complaints.mean(0) * PENALTIES, strict=True)
    )
    samples = [guests(rng, count, EVEN) for _ in range(400)]
    rankings = [complaint_costs(sample, ratings(rng, sample)) for sample in samples]
    covered = [holds(item.cost, truth[item.name]) for costs in rankings for item in costs]
    assert 0.93 <= np.mean(covered) <= 0.99
    assert (
        np.mean([costs[0].name in ("service", "room", "cleanliness") for costs in rankings]) > 0.8
    )


def test_a_rare_dear_complaint_outranks_a_common_harmless_one(rng):
    sample = guests(rng, 2000, value=0.5, service=0.1)
    costs = complaint_costs(sample, ratings(rng, sample))
    value = next(item for item in costs if item.name == "value")
    assert costs[0].name == "service"
    assert value.complaints > 3 * costs[0].complaints
    assert not value.cost.is_clear


def test_a_harsh_source_is_not_taken_for_a_complaints_cost():
    groups = [("harsh", "en"), ("kind", "en")]
    complaints = np.zeros((100, len(SPECIFIC_ASPECTS)), bool)
    complaints[:40, 0] = complaints[90:, 0] = True
    sample = Sample(groups, np.repeat([0, 1], 50), np.ones(100, bool), complaints)
    [cost] = complaint_costs(sample, np.repeat([3, 5], 50))
    assert cost.cost.value == pytest.approx(0)


def test_too_few_reviews_give_no_costs(rng):
    sample = guests(rng, 29, room=0.9)
    assert complaint_costs(sample, ratings(rng, sample)) == []
