"""Turns a model's log-odds into a probability for traffic with a known share of positives."""

import math

# Training is balanced and real reviews are not: most are rated 3 of 5 or more.
DEFAULT_PRIOR = 0.85


def positive_threshold(prior: float) -> float:
    """Return the log-odds at which a review is as likely positive as negative."""
    return -math.log(prior / (1 - prior))


def probability(log_odds: float, prior: float) -> float:
    return (1 + math.tanh((log_odds - positive_threshold(prior)) / 2)) / 2


def label_of(log_odds: float, prior: float) -> str:
    return "positive" if log_odds >= positive_threshold(prior) else "negative"
