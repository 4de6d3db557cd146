"""95% confidence intervals."""

import math

Z = 1.959964


def wilson(hits: int, count: int) -> tuple[float, float]:
    """The Wilson score interval of a share: sound at small counts and near 0 or 1."""
    centre = (hits + Z**2 / 2) / (count + Z**2)
    margin = Z * math.sqrt(hits * (count - hits) / count + Z**2 / 4) / (count + Z**2)
    return abs(round(centre - margin, 6)), round(centre + margin, 6)
