"""Turns a model's log-odds into a probability for traffic with a known share of positives."""

import math

# Training is balanced and real reviews are not: most are rated 3 of 5 or more.
DEFAULT_PRIOR = 0.85
MIN_RATINGS = 200
STEP = 0.01  # A finer prior would change with every rating, and outdate the stored figures.


def prior_from(positive: int, rated: int) -> float:
    """Return an organisation's own share of positive ratings, once it has enough of them."""
    if rated < MIN_RATINGS:
        return DEFAULT_PRIOR
    # A prior of 0 or 1 has no log-odds.
    return min(max(round(positive / rated, 2), STEP), 1 - STEP)


def positive_from(prior: float) -> float:
    """Return the log-odds at which a review is as likely positive as negative."""
    return -math.log(prior / (1 - prior))


def probability(log_odds: float, prior: float) -> float:
    return (1 + math.tanh((log_odds - positive_from(prior)) / 2)) / 2


def label_of(log_odds: float, prior: float) -> str:
    return "positive" if log_odds >= positive_from(prior) else "negative"
