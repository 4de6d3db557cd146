"""Checks that problems are called rising, concentrated or surging only where they are."""

import numpy as np
import pytest

from mlcore.statistics.contrasts import concentration, shifts
from tests.simulated import alert_days, problem_guests


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_a_steady_hotel_seldom_gets_a_claim(rng):
    recent, rooms = np.arange(400) >= 300, rng.choice(2, 400, p=[0.7, 0.3])
    samples = [problem_guests(rng, 400) for _ in range(60)]
    moved = [any(sign for _, sign in shifts(sample, ~recent, recent)) for sample in samples]
    placed = [any(concentration(s, name, rooms) for name in s.names) for s in samples]
    assert max(np.mean(moved), np.mean(placed)) <= 0.1


def test_a_tripled_rate_raises_one_alert_and_steady_ones_hardly_any(rng):
    planted, steady = [], 0
    for _ in range(20):
        days = rng.integers(-455, 180, 1500)
        sample = problem_guests(rng, len(days), np.where(days < 0, 0.1, 0.3))
        first, *others = (list(alert_days(sample, days, name)) for name in sample.names)
        planted.append(len(first))
        steady += sum(map(len, others))
    assert planted.count(1) >= 18
    assert steady <= 5
