"""Tests whether two sets of reviews differ in a mean, among guests of the same kind."""

import numpy as np
from scipy.special import erfc

MIN_COMPARED = 20  # On each side. Ratings are skewed, so fewer would make the test too eager.
HALF_STEP = 0.5  # A continuity correction, as values are mostly whole numbers.


def mean_differences(
    tests: np.ndarray, count: int, base: np.ndarray, focus: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Make `count` of Mantel's mean score tests at once.

    `base` and `focus` have a row for each group of guests: the number of its values, their sum and
    the sum of their squares. `tests` says which test each row belongs to.

    Return whether each test's focus is the higher, and its p-value. That is NaN if the groups that
    both sides have hold too few values.
    """
    shared = (base[:, 0] > 0) & (focus[:, 0] > 0)
    tests, base, focus = tests[shared], base[shared], focus[shared]

    def summed(values: np.ndarray) -> np.ndarray:
        return np.bincount(tests, values, count)

    base_size, (focus_size, focus_total, _) = base[:, 0], focus.T
    size, total, squares = (base + focus).T
    excess = summed(focus_total - focus_size * total / size)
    variance = summed(base_size * focus_size * (squares - total**2 / size) / (size * (size - 1)))
    distance, p_values = abs(excess) - HALF_STEP, np.ones(count)
    differs = np.minimum(distance, variance) > 0
    p_values[differs] = erfc(distance[differs] / np.sqrt(2 * variance[differs]))
    p_values[np.minimum(summed(base_size), summed(focus_size)) < MIN_COMPARED] = np.nan
    return excess > 0, p_values
