"""Puts a problem's figures into plain words, for pages and the workbook alike."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from reviews.figures.problem_counts import ProblemChange
from reviews.figures.problems import Concentration, Problem
from reviews.results.names import problem_name


def problem_sentence(problem: Problem, outcome: str) -> str:
    """Return words such as "Poor Wi-Fi (23 guests, rising; costs about 0.12 points)"."""
    facts = [
        guest_count(problem.guests.hits),
        *map(concentration_words, problem.mostly),
        trend_words(problem.trend),
    ]
    values = {"problem": problem_name(problem.name), "facts": _(", ").join(filter(None, facts))}
    if cost := cost_words(problem, outcome):
        return _("%(problem)s (%(facts)s; %(cost)s)") % (values | {"cost": cost})
    return _("%(problem)s (%(facts)s)") % values


def guest_count(count: int) -> str:
    return ngettext("%(count)s guest", "%(count)s guests", count) % {"count": f"{count:,}"}


def concentration_words(concentration: Concentration) -> str:
    if concentration.split == "room_type":
        return _("mostly in room type “%(value)s”") % {"value": concentration.value}
    return _("mostly of trip type “%(value)s”") % {"value": concentration.value}


def trend_words(change: ProblemChange | None) -> str:
    if not (change and change.moved):
        return ""
    return _("rising") if change.direction == "rising" else _("falling")


def cost_words(problem: Problem, outcome: str) -> str:
    """Say what a problem costs, or nothing if it has no cost. A doubtful one is called so."""
    if not (problem.cost and problem.is_costly):
        return ""
    if outcome == "rating":
        sure, unsure = _("costs about %(cost)s points"), _("may cost %(cost)s points")
    else:
        sure = _("costs about %(cost)s points of positive share")
        unsure = _("may cost %(cost)s points of positive share")
    return (sure if problem.has_clear_cost else unsure) % {
        "cost": cost_text(problem.cost.value, outcome)
    }


def cost_text(value: float, outcome: str) -> str:
    """Format a complaint's cost in rating points, or else in percentage points."""
    text = f"{value:.2f}" if outcome == "rating" else f"{100 * value:.1f}"
    return text.replace("-", "−" if float(text) else "")
