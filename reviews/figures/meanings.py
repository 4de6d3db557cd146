"""Explains what the headline figures count, in the same words on pages and in the workbook."""

from django.utils.translation import gettext as _


def figure_meanings() -> list[tuple[str, str]]:
    return [
        (
            _("Positive reviews"),
            _(
                "The words read like 3 out of 5 or better. That is a low bar, so a poorly rated "
                "hotel can still be half positive."
            ),
        ),
        (
            _("Lukewarm"),
            _("Positive, but rated under 3.5 out of 5 or with more complaints than praise."),
        ),
        (
            _("Mostly complaints"),
            _(
                "The review complains of more than it praises. Complaints about one aspect can "
                "be more common than this, as happy guests make them too."
            ),
        ),
    ]
