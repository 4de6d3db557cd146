"""Writes the monthly report as an XLSX workbook."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import xlsxwriter
from django.utils.translation import gettext as _

from hotelplatform.intake.exports.writers import write_cell
from mlcore.statistics.intervals import Estimate, Share
from reviews.figures.meanings import figure_meanings
from reviews.figures.problem_words import concentration_words, trend_words
from reviews.figures.summaries import Summary
from reviews.figures.verdicts import verdict_words
from reviews.reports.monthly import Report
from reviews.results.names import department_name, name_of, problem_name

LONGEST_QUOTE = 1000

Rows = Iterator[list[Any]]


@dataclass(frozen=True)
class Percent:
    value: float | None


@dataclass(frozen=True)
class Explanation:
    """An explanation is text that wraps across the rest of its row."""

    text: str


def report_workbook(report: Report) -> bytes:
    sheets = {
        _("Summary"): _summary(report),
        _("Problems"): _problems(report),
        _("Departments"): _departments(report),
        _("Aspects"): _aspects(report),
        _("Fix first"): _fixes(report),
        _("Months"): _months(report),
    }
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        heading = workbook.add_format({"bold": True, "bottom": 1, "text_wrap": True})
        wrapped = workbook.add_format({"text_wrap": True})
        formats = {Percent: {"num_format": "0.0%"}, float: {"num_format": "0.00"}}
        styles = {kind: workbook.add_format(options) for kind, options in formats.items()}
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            sheet.set_column(0, 0, 28)
            sheet.set_column(1, 16, 13)
            sheet.freeze_panes(1, 1)
            sheet.set_row(0, None, heading)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    if isinstance(cell, Explanation):
                        sheet.merge_range(row, column, row, column + 5, "", wrapped)
                        sheet.write_string(row, column, cell.text, wrapped)
                        sheet.set_row(row, 48)
                    elif style := styles.get(type(cell)):
                        sheet.write(row, column, getattr(cell, "value", cell), style)
                    else:
                        write_cell(sheet, row, column, cell)
    return file.getvalue()


def _share(share: Share) -> list[Any]:
    return [*map(Percent, (share.value, *(share.interval or (None, None)))), share.hits]


def _estimate(estimate: Estimate | None, kind: Any = float) -> list[Any]:
    return [kind(number) for number in vars(estimate).values()] if estimate else [None] * 3


def _with_interval(label: str) -> list[str]:
    return [label, _("Interval from"), _("Interval to")]


def _summary(report: Report) -> Rows:
    summary, change = report.summary, report.comparison.change
    title = f"{report.review_filter.hotel.name}, {report.month:%Y-%m}"
    yield [title, *_with_interval(_("Figure")), _("Reviews"), _("Out of")]
    yield [_("Positive reviews"), *_share(summary.positive), summary.scored]
    yield [_("More complaints than praise"), *_share(summary.complaining), summary.scored]
    yield [_("Rating out of 5"), *_estimate(summary.rating), summary.rated, summary.reviews]
    yield [_("Urgent reviews"), None, None, None, summary.urgent, summary.scored]
    yield [_("Not scored yet"), None, None, None, summary.pending, summary.reviews]
    yield []
    verdict, reason = verdict_words(change)
    yield [_("Against the 11 months before"), verdict, None, Explanation(reason)]
    if change:
        yield [_("Positive before"), *_share(change.before), change.before.count]
        yield [_("Whole change"), *_estimate(change.total, Percent)]
    if change and change.is_comparable:
        yield [_("Because different guests wrote"), *_estimate(change.mix, Percent)]
        yield [_("Among the same kinds of guest"), *_estimate(change.real, Percent)]
    yield []
    yield [_("Model"), report.year_sentiment.provenance.model_version]
    yield []
    for label, meaning in figure_meanings():
        yield [label, Explanation(meaning)]


def _aspects(report: Report) -> Rows:
    sides = [*_with_interval(_("Praise")), _("Reviews"), *_with_interval(_("Complaints"))]
    yield [_("Aspect"), _("Topic"), *sides, _("Reviews")]
    for aspect in report.aspects:
        for mentions in (aspect, *aspect.topics):
            names = [name_of(aspect.name), None if mentions is aspect else name_of(mentions.name)]
            yield [*names, *_share(mentions.praise), *_share(mentions.complaints)]


def _cost_headings(by_rating: bool) -> list[str]:
    return _with_interval(
        _("Cost in rating points") if by_rating else _("Cost in positive reviews")
    )


def _problems(report: Report) -> Rows:
    by_rating = report.problems.is_by_rating
    yield [
        *(_("The last 12 months"), _("Department"), *_with_interval(_("Share of reviews"))),
        *(_("Guests"), _("Guests this month"), *_cost_headings(by_rating)),
        *(_("Where"), _("Trend"), _("In guests' words")),
    ]
    for problem in report.problems.ranked:
        this_month = report.month_problems.get(problem.name)
        yield [
            problem_name(problem.name),
            department_name(problem.department),
            *_share(problem.guests),
            this_month.hits if this_month else 0,
            *_estimate(problem.cost, float if by_rating else Percent),
            _(", ").join(map(concentration_words, problem.mostly)) or None,
            trend_words(problem.trend) or None,
            *(quote.text[:LONGEST_QUOTE] for quote in problem.quotes),
        ]


def _departments(report: Report) -> Rows:
    shares = _with_interval(_("Share of reviews"))
    yield [_("The last 12 months"), *shares, _("Guests"), _("Problems")]
    for department in report.problems.departments:
        names = _(", ").join(problem_name(problem.name) for problem in department.problems)
        yield [department_name(department.name), *_share(department.guests), names]


def _fixes(report: Report) -> Rows:
    by_rating = report.fixes.is_by_rating
    yield [
        _("The last 12 months"),
        *_cost_headings(by_rating),
        _("Complaints"),
        _("In guests' words"),
    ]
    for fix in report.fixes.ranked + report.fixes.rare:
        figures = _estimate(fix.cost.cost if fix.cost else None, float if by_rating else Percent)
        quotes = [quote.text[:LONGEST_QUOTE] for quote in fix.quotes]
        yield [name_of(fix.mentions.name), *figures, fix.mentions.complaints.hits, *quotes]


def _months(report: Report) -> Rows:
    def cells(month: Summary) -> list[Any]:
        shares = [*_share(month.positive), *_share(month.complaining)]
        return [
            f"{month.month:%Y-%m}",
            month.scored,
            *shares,
            *_estimate(month.rating),
            month.rated,
        ]

    labels = (_("Positive reviews"), _("More complaints than praise"), _("Rating out of 5"))
    columns = [cell for label in labels for cell in (*_with_interval(label), _("Reviews"))]
    yield [_("Month"), _("Scored"), *columns]
    yield from map(cells, report.year_sentiment.months)
