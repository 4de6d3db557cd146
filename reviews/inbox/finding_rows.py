"""Puts a review's findings and their corrections into words, for the panel that edits them."""

from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from mlcore.sentiment.results import ASPECTS, NEGATIVE, POSITIVE
from mlcore.sentiment.taxonomy import MATTERS, PROBLEMS
from mlcore.text.segments import Span
from reviews.inbox.correcting import text_digest
from reviews.models import Review
from reviews.results.editing import PROBLEM, URGENT, Lists, corrections_in, is_same_clause
from reviews.results.findings import findings_of
from reviews.results.names import name_of, problem_name
from reviews.results.queries import handling_of, score_of
from reviews.results.quoting import clauses_around

NAMES_BY_KIND = {PROBLEM: PROBLEMS, URGENT: MATTERS, NEGATIVE: ASPECTS, POSITIVE: ASPECTS}
FINDINGS = [f"{kind}:{name}" for kind, names in NAMES_BY_KIND.items() for name in names]


class Finding(NamedTuple):
    key: str

    @property
    def kind(self) -> str:
        return self.key.partition(":")[0]

    @property
    def label(self) -> str:
        name = self.key.partition(":")[2]
        if self.kind == PROBLEM:
            return problem_name(name)
        return {
            URGENT: _("Urgent: %(name)s"),
            NEGATIVE: _("Complaint: %(name)s"),
            POSITIVE: _("Praise: %(name)s"),
        }[self.kind] % {"name": name_of(name)}


class Quote(NamedTuple):
    start: int
    end: int
    text: str


class CorrectionRow(NamedTuple):
    id: str
    quote: str
    removed: Finding | None
    added: Finding | None


@dataclass(frozen=True)
class FindingsPanel:
    findings: list[tuple[Finding, Quote]]
    clauses: list[Quote]
    corrections: list[CorrectionRow]
    choices: list[tuple[str, list[Finding]]]
    text_digest: int


def findings_panel(review: Review) -> FindingsPanel | None:
    """Return the panel of a review from `reviews_with_scores`, or None if it has no score."""
    if not (scored := score_of(review)):
        return None
    text, handling = review.full_text, handling_of(review)
    found = _shown(findings_of(scored[0], handling).lists)
    spans = clauses_around(review.reading.words, [span for _key, span in found])
    return FindingsPanel(
        [(Finding(key), Quote(*span, text[slice(*span)])) for key, span in found],
        [Quote(*span, text[slice(*span)]) for span in spans],
        [
            CorrectionRow(
                correction.id,
                correction.quote,
                *(Finding(key) if key else None for key in (correction.remove, correction.add)),
            )
            for correction in corrections_in(text, handling.corrections)
        ],
        _choices(),
        text_digest(review),
    )


def _shown(lists: Lists) -> list[tuple[str, Span]]:
    """Leave out each complaint that a problem in its clause names more exactly."""
    implied = [
        (f"{NEGATIVE}:{PROBLEMS[clause['problem']].aspect}", (clause["start"], clause["end"]))
        for clause in lists.problems
    ]
    shown = [
        (key, span)
        for key, span in lists.named()
        if not any(key == other and is_same_clause(span, place) for other, place in implied)
    ]
    return sorted(shown, key=lambda finding: finding[1])


def _choices() -> list[tuple[str, list[Finding]]]:
    headings = {
        PROBLEM: _("Problems"),
        URGENT: _("Urgent"),
        NEGATIVE: _("Other complaints"),
        POSITIVE: _("Praise"),
    }
    findings = sorted(map(Finding, FINDINGS), key=lambda finding: finding.label)
    return [
        (heading, [finding for finding in findings if finding.kind == kind])
        for kind, heading in headings.items()
    ]
