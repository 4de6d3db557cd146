"""Applies the one rule that an operator's correction overrules the model.

These SQL expressions read a review's `score` and its `handling`, where corrections are stored.
`queries.review_results` adds them to every query, so no reader applies the rule itself.
Corrections of single findings are applied in findings.py, and reach queries through the tags.
"""

from django.db.models import Case, F, Q, Value, When

from reviews.results.tags import COMPLAINING, URGENT

CERTAIN = 50.0  # These log odds round to a probability of 1, whatever the prior.

UNSCORED = Q(score__isnull=True)
MARKED_POSITIVE = Q(handling__label="positive")
MARKED_NEGATIVE = Q(handling__label="negative")
FALSE_ALARM = Q(handling__is_false_alarm=True)
FINDINGS_CORRECTED = Q(handling__corrections__0__isnull=False)
CORRECTED = MARKED_POSITIVE | MARKED_NEGATIVE | FALSE_ALARM | FINDINGS_CORRECTED

CORRECTED_RESULTS = {
    # The log odds that the review is positive are null until it is scored.
    "log_odds": Case(
        When(UNSCORED, then=None),
        When(MARKED_POSITIVE, then=Value(CERTAIN)),
        When(MARKED_NEGATIVE, then=Value(-CERTAIN)),
        default=F("score__log_odds"),
    ),
    "complains": Case(
        When(UNSCORED | MARKED_POSITIVE, then=False),
        When(MARKED_NEGATIVE | Q(score__tags__contains=f"|{COMPLAINING}|"), then=True),
        default=False,
    ),
    "is_urgent": Case(
        When(FALSE_ALARM, then=False),
        When(score__tags__contains=f"|{URGENT}", then=True),
        default=False,
    ),
    "is_corrected": Case(When(CORRECTED, then=True), default=False),
}
