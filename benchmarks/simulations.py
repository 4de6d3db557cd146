"""Checks the statistics on simulated hotels: python -m benchmarks.simulations"""

import numpy as np

from benchmarks.tables import head, row
from mlcore.sentiment.results import SPECIFIC_ASPECTS
from mlcore.statistics.change import explain_change
from mlcore.statistics.costs import complaint_costs
from mlcore.statistics.sample import Sample
from tests.simulated import PENALTIES, guests, ratings

ROUNDS = 2000
SIZES = ((30, 15), (300, 100), (1500, 500))
KINDER, HARSHER = (0.1, 0.8, 0.1), (0.8, 0.1, 0.1)
DROP_ALPHA = 0.005  # As in reviews/alerts.py, which needs Django.

rng = np.random.default_rng(1)


def rate(cases):
    cases = list(cases)
    return f"{np.mean(cases):.1%}" if cases else "–"


def holds(estimate, truth):
    return estimate.low <= truth <= estimate.high


def moved(change):
    return [aspect.aspect for aspect in change.aspects if aspect.moved]


def figures(before, after):
    def compare(early=None, **late):
        return [
            explain_change(guests(rng, before, **early or {}), guests(rng, after, **late))
            for _ in range(ROUNDS)
        ]

    same, dirty = compare(), compare(cleanliness=0.4)
    shifted = compare({"mix": KINDER}, mix=HARSHER)
    truth = dict(
        zip(SPECIFIC_ASPECTS, guests(rng, 10**6).complaints.mean(0) * PENALTIES, strict=True)
    )
    samples = (guests(rng, before + after) for _ in range(ROUNDS))
    costs = [cost for sample in samples for cost in complaint_costs(sample, ratings(rng, sample))]
    return {
        "No change: anything is claimed": rate(
            c.verdict != "noise" or bool(moved(c)) for c in same
        ),
        "No change: the change's interval holds 0": rate(holds(c.total, 0) for c in same),
        "Dirt planted: a real drop": rate(c.verdict == "real" for c in dirty),
        "Dirt planted: cleanliness alone is named": rate(
            moved(c) == ["cleanliness"] for c in dirty
        ),
        "Only the mix shifts: called that": rate(c.verdict == "mix" for c in shifted),
        "Only the mix shifts: called real": rate(c.verdict == "real" for c in shifted),
        "A cost's interval holds the truth": rate(holds(c.cost, truth[c.aspect]) for c in costs),
    }


def false_alert_in_a_year(a_month):
    """Say whether a steady hotel raises an alert when it is checked four times a month."""
    all_guests = guests(rng, 24 * a_month)

    def during(start, end):
        window = slice(int(start * a_month), int(end * a_month))
        return Sample(*(values[window] for values in vars(all_guests).values()))

    changes = (
        explain_change(during(month - 11, month - 2), during(month - 2, month + week / 4))
        for month in range(12, 24)
        for week in range(1, 5)
    )
    return any(change.real.value < 0 and change.real_p_value <= DROP_ALPHA for change in changes)


if __name__ == "__main__":
    columns = [figures(*size) for size in SIZES]
    head("Reviews before and after", *(f"{before:,} and {after}" for before, after in SIZES))
    for name in columns[0]:
        row(name, *(column[name] for column in columns))
    drop = guests(rng, 10**6).positive.mean() - guests(rng, 10**6, cleanliness=0.4).positive.mean()
    print(f"\nThe planted dirt costs {100 * drop:.0f} points.")
    print("A false drop alert in a year:", rate(false_alert_in_a_year(40) for _ in range(400)))
