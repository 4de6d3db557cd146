import numpy as np

from mlcore.offers.scales import Ranges


def test_one_odd_count_does_not_become_the_top_of_a_range():
    rng = np.random.default_rng(0)
    scores = rng.normal(0, 0.7, 2000)
    counts = np.minimum(rng.poisson(np.exp(1.5 + scores + rng.normal(0, 0.7, 2000))), 60)
    counts[0] = 600
    [best] = Ranges.of_counts(scores, counts).ranges(np.array([3.0]))
    assert 30 < best.high <= 61
