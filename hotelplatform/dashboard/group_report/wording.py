"""Puts the group report into plain words."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from hotelplatform.dashboard.group_report.comparisons import Comparison
from hotelplatform.dashboard.group_report.report import GroupReport, HotelRow
from hotelplatform.web.filters import percent
from reviews.actions.wording import result_sentence
from reviews.results.names import problem_name

NAMED = 3  # A sentence names this many hotels, and counts the rest.
STYLES = {"better": "positive", "above": "positive", "worse": "negative", "below": "negative"}


class Summary(NamedTuple):
    tone: str
    headline: str
    sentences: list[str]


class Cell(NamedTuple):
    label: str
    figures: str
    style: str


class WordedRow(NamedTuple):
    row: HotelRow
    last_year: Cell
    target: Cell | None
    competitors: Cell | None


def summary_of(report: GroupReport) -> Summary:
    if not report.reviews:
        return Summary("", _("No review of your hotels is dated in this period."), [])
    verdict = report.last_year.verdict
    headline = {
        "better": _("Guests are happier than a year ago."),
        "worse": _("Guests are less happy than a year ago."),
        "unclear": _("Overall, there is no clear change from a year ago."),
        "too_few": _("There are too few reviews to compare with a year ago."),
    }[verdict]
    sentences = [_overall(report), *_hotel_sentences(report), *_work_sentences(report)]
    return Summary(STYLES.get(verdict, ""), headline, sentences)


def worded(row: HotelRow) -> WordedRow:
    too_few = _("Too few to tell")
    changes = {"better": _("Better"), "worse": _("Worse"), "unclear": _("No clear change")}
    standings = {"better": _("Ahead"), "worse": _("Behind"), "unclear": _("No clear gap")}
    targets = {"above": _("Above target"), "below": _("Below target"), "near": _("Near target")}

    def cell(comparison: Comparison, labels: dict[str, str]) -> Cell:
        verdict = comparison.verdict
        return Cell(labels.get(verdict, too_few), _against(comparison), STYLES.get(verdict, ""))

    target = None
    if verdict := row.target_verdict:
        figure = f"{row.target_rating:.2f}"
        target = Cell(targets.get(verdict, too_few), figure, STYLES.get(verdict, ""))
    standing = cell(row.competitors, standings) if row.competitors else None
    return WordedRow(row, cell(row.last_year, changes), target, standing)


def in_words(report: GroupReport, shown: Iterable[HotelRow]) -> dict[str, Any]:
    """Return what the page and the text both show."""
    return {
        "report": report,
        "summary": summary_of(report),
        "rows": [worded(row) for row in shown],
        "fixes": [(action, result_sentence(action)) for action in report.fixes],
    }


def as_text(report: GroupReport, most_hotels: int | None = None) -> str:
    shown = report.hotels[:most_hotels]
    context = in_words(report, shown) | {"more": len(report.hotels) - len(shown)}
    return render_to_string("dashboard/group_report.txt", context).strip()


def _figure(comparison: Comparison, value: float | None) -> str:
    return f"{value:.2f}" if comparison.outcome == "rating" and value else percent(value)


def _against(comparison: Comparison) -> str:
    if comparison.value is None or comparison.other is None:
        return ""
    text = (
        _("%(value)s against %(other)s")
        if comparison.outcome == "rating"
        else _("%(value)s positive against %(other)s")
    )
    return text % {
        "value": _figure(comparison, comparison.value),
        "other": _figure(comparison, comparison.other),
    }


def _overall(report: GroupReport) -> str:
    count = ngettext(
        "Guests wrote %(count)s review.", "Guests wrote %(count)s reviews.", report.reviews
    )
    count %= {"count": f"{report.reviews:,}"}
    year = report.last_year
    if year.value is None or year.other is None:
        return count
    text = (
        _("%(count)s They gave %(value)s out of 5, against %(other)s a year ago.")
        if year.outcome == "rating"
        else _("%(count)s %(value)s were positive, against %(other)s a year ago.")
    )
    figures = {"value": _figure(year, year.value), "other": _figure(year, year.other)}
    sentence = text % {"count": count, **figures}
    if year.verdict in ("better", "worse") or figures["value"] == figures["other"]:
        return sentence
    return " ".join([sentence, _("The gap could be chance, or come from different guests.")])


def _hotel_sentences(report: GroupReport) -> list[str]:
    findings = (
        (_("Clearly worse than a year ago: %(hotels)s."), report.worse),
        (_("Clearly better than a year ago: %(hotels)s."), report.better),
        (_("Below target: %(hotels)s."), report.below_target),
        (_("Behind the competitors: %(hotels)s."), report.behind),
    )
    return [text % {"hotels": _names(found)} for text, found in findings if found]


def _names(rows: Sequence[HotelRow]) -> str:
    names = _(", ").join(row.name for row in rows[:NAMED])
    if (more := len(rows) - NAMED) > 0:
        return _("%(names)s and %(count)s more") % {"names": names, "count": f"{more:,}"}
    return names


def _work_sentences(report: GroupReport) -> list[str]:
    sentences = []
    if report.problems:
        top = report.problems[0]
        text = _("The commonest problem is “%(problem)s”, in %(share)s of reviews.")
        values = {"problem": problem_name(top.name), "share": percent(top.guests.value)}
        sentences.append(text % values)
    if report.answered.count:
        text = _("You answered %(share)s of the reviews that have words.")
        sentences.append(text % {"share": percent(report.answered.value)})
    if count := len(report.fixes):
        text = ngettext(
            "%(count)s fix of the past year has worked.",
            "%(count)s fixes of the past year have worked.",
            count,
        )
        sentences.append(text % {"count": count})
    return sentences
