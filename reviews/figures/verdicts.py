"""A period comparison's verdict, in words."""

from django.utils.translation import gettext as _

from mlcore.statistics.change import Change


def verdict_words(change: Change | None) -> tuple[str, str]:
    """A headline, and its explanation."""
    if change is None:
        return _("Nothing to compare"), _("One of the periods has no scored reviews.")
    if change.verdict == "real":
        headline = _("A real drop") if change.real.value < 0 else _("A real rise")
        if change.exceeds_noise and change.total.value * change.real.value > 0:
            return headline, _(
                "The change exceeds noise, also among guests of the same source and language."
            )
        return headline, _(
            "The overall share hides it. Among guests of the same source and language, "
            "the change exceeds noise."
        )
    if change.verdict == "mix":
        return _("A shift in who wrote"), _(
            "The change exceeds noise, but it comes from a different mix of sources and languages. "
            "Like for like, no change shows."
        )
    if change.verdict == "unclear":
        return _("It moved, but the cause is unclear"), _(
            "The change exceeds noise, but these reviews cannot tell a real change from a "
            "different mix of sources and languages."
        )
    if change.is_borderline:
        return _("Too early to say"), _(
            "An interval leaves out zero, but only just: the stricter test that guards against "
            "false alarms cannot rule out chance yet. Look again with more reviews."
        )
    return _("Within noise"), _("With this many reviews, chance alone often moves it this much.")
