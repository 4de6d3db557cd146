"""Hotels whose true figures are known."""

import numpy as np

from mlcore.sentiment.results import SPECIFIC_ASPECTS
from mlcore.statistics.contrasts import surge
from mlcore.statistics.sample import Sample

GROUPS = [("booking", "en"), ("ctrip", "zh"), ("google", "en")]
HARSHNESS = np.array([1.8, 0.5, 1.0])  # Multiplies each group's complaints.
RATES = np.array([0.06, 0.12, 0.1, 0.08, 0.03, 0.15, 0.07, 0.05])
PENALTIES = np.array([1.0, 0.4, 0.3, 0.2, 0.1, 0.5, 1.2, 0.0])
EVEN = (0.4, 0.3, 0.3)
PROBLEM_RATES = 0.1 / np.arange(1, 43) ** 0.7  # From 10% of reviews down to 0.7%.
PROBLEM_NAMES = [f"problem {number}" for number in range(len(PROBLEM_RATES))]


def sample_from(codes, positive, complaints, names=SPECIFIC_ASPECTS):
    """`codes` are positions in GROUPS."""
    used, codes = np.unique(codes, return_inverse=True)
    return Sample([GROUPS[code] for code in used], codes, positive, complaints, names)


def guests(rng, count, mix=EVEN, **rates):
    """Complaints come together, on a bad stay, and each one may turn the review negative."""
    codes = rng.choice(len(GROUPS), count, p=mix)
    chances = np.array(
        [rates.get(name, rate) for name, rate in zip(SPECIFIC_ASPECTS, RATES, strict=True)]
    )
    mood = rng.choice([0.5, 2.5], count, p=[0.75, 0.25]) * HARSHNESS[codes]
    complaints = rng.random((count, len(SPECIFIC_ASPECTS))) < chances * mood[:, None]
    positive = rng.random(count) < 0.98 * 0.75 ** (complaints @ (2 * PENALTIES))
    return sample_from(codes, positive, complaints)


def ratings(rng, sample):
    """Linear in the complaints, with skewed noise and a level for each source."""
    level = 4.9 - 0.2 * sample.codes(GROUPS)
    noise = 0.4 - rng.exponential(0.4, len(sample))
    return level - sample.complaints @ PENALTIES + noise * (1 + sample.complaints.any(1))


def problem_guests(rng, count, first=PROBLEM_RATES[0], mix=EVEN):
    """Draw 42 problems. `first` is the rate of the first, for all reviews or for each."""
    codes = rng.choice(len(GROUPS), count, p=mix)
    chances = np.tile(PROBLEM_RATES, (count, 1))
    chances[:, 0] = first
    mood = rng.choice([0.5, 2.5], count, p=[0.75, 0.25]) * HARSHNESS[codes] / (HARSHNESS @ EVEN)
    complaints = rng.random(chances.shape) < chances * mood[:, None]
    return sample_from(codes, mood < 1, complaints, PROBLEM_NAMES)


def alert_days(sample, days, name):
    """Check a problem on each day from day 0 on which a guest names it, and yield its alerts."""
    named, told = days[sample.complaints[:, sample.names.index(name)]], None
    for today in np.unique(named[named >= 0]).tolist():
        ages = np.where(days <= today, today - days, 10**6)
        if found := surge(sample, name, ages, told and (today - told[0], today - told[1])):
            told = today - found[1], today
            yield today
