"""Checks the statistics on simulated hotels: python -m benchmarks.simulations [fixes]"""

import sys

import numpy as np

from benchmarks.tables import head, row
from mlcore.sentiment.results import SPECIFIC_ASPECTS
from mlcore.statistics.change import explain_change
from mlcore.statistics.contrasts import concentration, shifts
from mlcore.statistics.costs import complaint_costs
from mlcore.statistics.fixes import Trial
from tests.simulated import (
    GROUPS,
    PENALTIES,
    alert_days,
    guests,
    problem_guests,
    ratings,
    sample_from,
)
from tests.simulated_fixes import NO_CHANGE, Scenario, first_days, only, stays_of

ROUNDS = 2000
SIZES = ((30, 15), (300, 100), (1500, 500))
HOTELS = 150
MONTHLY_REVIEWS = (15, 40, 150)
FIXES = 500
FIXED_RATES = ((15, 0.1), (40, 0.1), (150, 0.15), (40, 0.03), (40, 0.25))
KINDER, HARSHER = (0.1, 0.8, 0.1), (0.8, 0.1, 0.1)
DROP_ALPHA = 0.005  # As in reviews/alerts/drops.py, which needs Django.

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
        "A cost's interval holds the truth": rate(holds(c.cost, truth[c.name]) for c in costs),
    }


def false_alert_in_a_year(a_month):
    """Say whether a steady hotel raises an alert when it is checked four times a month."""
    all_guests = guests(rng, 24 * a_month)

    def during(start, end):
        window = slice(int(start * a_month), int(end * a_month))
        columns = all_guests.codes(GROUPS), all_guests.positive, all_guests.complaints
        return sample_from(*(column[window] for column in columns))

    changes = (
        explain_change(during(month - 11, month - 2), during(month - 2, month + week / 4))
        for month in range(12, 24)
        for week in range(1, 5)
    )
    return any(change.real.value < 0 and change.real_p_value <= DROP_ALPHA for change in changes)


def problem_figures(a_month):
    """Measure problem alerts, which are checked daily, and the words "rising" and "mostly"."""

    def history(days_ahead, usual, later):
        days = rng.integers(-455, days_ahead, round(a_month * (455 + days_ahead) / 30.4))
        return problem_guests(rng, len(days), np.where(days < 0, usual, later)), days

    def false_alerts():
        sample, days = history(365, 0.1, 0.1)
        return sum(len(list(alert_days(sample, days, name))) for name in sample.names)

    def alerts(usual, days_ahead):
        hotels = (history(days_ahead, usual, 3 * usual) for _ in range(HOTELS))
        return [list(alert_days(sample, days, sample.names[0])) for sample, days in hotels]

    count = 12 * a_month
    recent = np.arange(count) >= 9 * a_month
    rooms = rng.choice(3, count, p=[0.35, 0.5, 0.15])

    def years(first=0.05):
        return (problem_guests(rng, count, first) for _ in range(HOTELS))

    def trends(sample):
        return [sign for _, sign in shifts(sample, ~recent, recent)]

    def places(sample):
        return [concentration(sample, name, rooms) for name in sample.names]

    common = alerts(0.1, 365)
    return {
        "False alerts per hotel-year": f"{np.mean([false_alerts() for _ in range(HOTELS)]):.2f}",
        "10% triples: an alert within 90 days": rate(bool(d) and d[0] < 90 for d in common),
        "10% triples: a second alert within a year": rate(len(days) > 1 for days in common),
        "5% triples: an alert within 90 days": rate(map(bool, alerts(0.05, 90))),
        "2% triples: an alert within 90 days": rate(map(bool, alerts(0.02, 90))),
        "No change: any problem is rising or falling": rate(any(trends(s)) for s in years()),
        "5% triples: it is rising": rate(
            trends(sample)[0] == 1 for sample in years(np.where(recent, 0.15, 0.05))
        ),
        "All rooms alike: any is mostly in one": rate(any(places(s)) for s in years()),
        "12% in Twin and 2% elsewhere: mostly in Twin": rate(
            bool(places(sample)[0]) for sample in years(np.where(rooms == "Twin", 0.12, 0.02))
        ),
    }


def fix_figures(a_month, usual):
    """Measure the verdicts on fixes that are made at a peak, and checked daily for two years."""
    rng = np.random.default_rng([2, a_month, round(100 * usual)])

    def watched(scenario, ratio=1, hotels=FIXES):
        hotels = (stays_of(rng, a_month, usual, scenario, ratio) for _ in range(hotels))
        return [first_days(stays, scenario) for stays in hotels]

    def within(days, verdict, hotels):
        return rate(first.get(verdict, np.inf) <= days for first in hotels)

    def months(hotels):
        median = np.median([first.get("worked", np.inf) for first in hotels])
        return f"{median / 30.4:.0f}" if np.isfinite(median) else "over 24"

    unchanged = {name: watched(scenario) for name, scenario in NO_CHANGE.items()}
    halved, few = watched(Scenario(), 0.5), FIXES // 2
    return {
        **{f"False worked: {name}": within(999, "worked", h) for name, h in unchanged.items()},
        "No change is found in a year": within(365, "no_change", unchanged["A steady rate"]),
        "Halved: found in 6 months": within(183, "worked", halved),
        "Halved: found in a year": within(365, "worked", halved),
        "Halved: found in 2 years": within(999, "worked", halved),
        "Halved: median months": months(halved),
        "Halved: ever called no change": within(999, "no_change", halved),
        "Halved, swings of 35%: found in a year": within(
            365, "worked", watched(Scenario(swing=0.3), 0.5, few)
        ),
        "Halved, 3 months of history: found in a year": within(
            365, "worked", watched(Scenario(history=90), 0.5, few)
        ),
        "Cut by 80%: found in a year": within(365, "worked", watched(Scenario(), 0.2, few)),
        "Began 3 months ago, and undone: found in a year": within(
            365, "worked", watched(Scenario(began=90), 0.2, few)
        ),
        "Falling by a tenth a year anyway: worked": within(
            999, "worked", watched(Scenario(trend=-0.1), 1, few)
        ),
        **wait_figures(a_month, usual),
    }


def wait_figures(a_month, usual):
    """Measure "about N more" as it stands after 3 months. Every other fix halves the rate."""
    rng, errors, ends = np.random.default_rng(3), [], []
    for ratio in (0.5, 1) * (FIXES // 4):
        stays = stays_of(rng, a_month, usual, Scenario(), ratio)
        early = Trial(only(stays, stays.written <= 90)).judge(90)
        if early.more_reviews:
            trial, so_far = Trial(stays), early.after.count
            looks = zip(trial.looks, trial.verdicts(), strict=True)
            decided = [n for n, verdict in looks if verdict != "too_early" and n > so_far]
            errors.append((min(decided, default=trial.after.count) - so_far) / early.more_reviews)
            ends.append(bool(decided))
    return {
        "N more: median of the real wait over N": f"{np.median(errors):.2f}",
        "N more: right within a factor of 2": rate(0.5 <= error <= 2 for error in errors),
        "N more: the wait ends with no verdict": rate(not end for end in ends),
    }


def print_fixes():
    columns = [fix_figures(*case) for case in FIXED_RATES]
    head("Reviews a month, and rate", *(f"{count}, {usual:.0%}" for count, usual in FIXED_RATES))
    for name in columns[0]:
        row(name, *(column[name] for column in columns))


def print_figures():
    columns = [figures(*size) for size in SIZES]
    head("Reviews before and after", *(f"{before:,} and {after}" for before, after in SIZES))
    for name in columns[0]:
        row(name, *(column[name] for column in columns))
    drop = guests(rng, 10**6).positive.mean() - guests(rng, 10**6, cleanliness=0.4).positive.mean()
    print(f"\nThe planted dirt costs {100 * drop:.0f} points.")
    print("A false drop alert in a year:", rate(false_alert_in_a_year(40) for _ in range(400)))
    print()
    columns = [problem_figures(a_month) for a_month in MONTHLY_REVIEWS]
    head("Reviews a month", *map(str, MONTHLY_REVIEWS))
    for name in columns[0]:
        row(name, *(column[name] for column in columns))


if __name__ == "__main__":
    if sys.argv[1:] != ["fixes"]:
        print_figures()
        print()
    print_fixes()
