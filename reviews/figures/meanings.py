"""Explains what the headline figures count, in the same words on pages and in the workbook."""

from django.utils.translation import gettext as _


def figure_meanings() -> list[tuple[str, str]]:
    return [
        (
            _("Positive reviews"),
            _(
                "The rating and the words are weighed together. A review rated under 3.5 out of 5 "
                "counts as negative. From there, the higher the rating, the harsher the words must "
                "be to make it negative. With no rating the words decide, and a rating with no "
                "words is left out. A correction overrules both."
            ),
        ),
        (
            _("Lukewarm"),
            _("Positive, but with more complaints than praise."),
        ),
        (
            _("More complaints than praise"),
            _(
                "The review complains of more than it praises. Complaints about one aspect can "
                "be more common than this, as happy guests make them too."
            ),
        ),
    ]
