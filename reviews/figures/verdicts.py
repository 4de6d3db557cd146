"""Puts figures into plain words: how satisfied guests are, and whether that has changed."""

from django.utils.translation import gettext as _

from hotelplatform.web.filters import percent
from mlcore.sentiment.results import POSITIVE_RATING
from mlcore.statistics.change import Change
from reviews.figures.summaries import Summary
from reviews.results.queries import GOOD_RATING

MIN_JUDGED = 10  # Fewer ratings or reviews than this get no verdict.
LIKED_RATING = 4  # Out of 5.
LIKED_SHARE = 0.7  # Of reviews that are positive and not lukewarm.


def satisfaction_words(summary: Summary) -> tuple[str, str]:
    """Return a tone and a sentence on how guests feel. Their ratings outrank their words."""
    rating, positive = summary.rating, summary.positive.value or 0
    values = {"rating": f"{rating.value:.2f}" if rating else "", "share": percent(positive)}
    if rating and summary.rated >= MIN_JUDGED:
        if rating.value < POSITIVE_RATING or rating.high < GOOD_RATING:
            tone, text = "negative", _("Guests are unhappy: they rate it %(rating)s out of 5.")
        elif rating.value < LIKED_RATING:
            tone, text = "mixed", _("Guests have mixed feelings: they rate it %(rating)s out of 5.")
        else:
            tone, text = "positive", _("Guests like this hotel: they rate it %(rating)s out of 5.")
    elif rating and rating.value < GOOD_RATING:
        tone, text = "mixed", _("Ratings are few, but low: they average %(rating)s out of 5.")
    elif summary.scored < MIN_JUDGED:
        tone, text = "", _("There are too few scored reviews in this period to judge by.")
    elif positive < 0.5:
        tone, text = "negative", _("Guests are unhappy: only %(share)s of reviews are positive.")
    elif positive - summary.lukewarm / summary.scored < LIKED_SHARE:
        tone, text = (
            "mixed",
            _("Guests have mixed feelings: many reviews are negative or lukewarm."),
        )
    else:
        tone, text = "positive", _("Guests like this hotel: %(share)s of reviews are positive.")
    return tone, text % values


def rating_gap_words(summary: Summary) -> str:
    """Explain why the rating and the positive share seem to disagree, if they do."""
    if not summary.rating or summary.positive.value is None:
        return ""
    if summary.rating.value < GOOD_RATING and summary.positive.value >= 0.5:
        text = _(
            "Go by the rating. %(share)s of reviews count as positive, but that share leaves out "
            "guests who wrote nothing, and does not show how unhappy the others were."
        )
    elif summary.rating.value >= LIKED_RATING and summary.positive.value < 0.5:
        text = _(
            "Yet only %(share)s of reviews count as positive. The rating also counts guests who "
            "wrote nothing, and some guests rate kindly but write about what went wrong."
        )
    else:
        return ""
    return text % {"share": percent(summary.positive.value)}


def verdict_words(change: Change | None) -> tuple[str, str]:
    """Return a headline and an explanation for a change between two periods."""
    if change is None:
        return _("Nothing to compare"), _("One of the periods has no scored reviews.")
    if change.verdict == "real":
        headline = _("A real drop") if change.real.value < 0 else _("A real rise")
        if change.exceeds_noise and change.total.value * change.real.value > 0:
            return headline, _(
                "This is more than chance, and it holds among guests of the same review site "
                "and language."
            )
        return headline, _(
            "The overall share hides it. Among guests of the same review site and language, "
            "the change is more than chance."
        )
    if change.verdict == "mix":
        return _("Different guests wrote"), _(
            "The reviews now come from a different mix of review sites and languages, and some "
            "are harsher than others. Among the same kinds of guest, no change shows."
        )
    if change.verdict == "unclear":
        return _("It moved, but the cause is unclear"), _(
            "This is more than chance, but these reviews cannot tell whether the hotel changed "
            "or only the mix of review sites and languages."
        )
    if change.is_borderline:
        return _("Too early to say"), _(
            "It looks like a change, but it could still be chance. Look again with more reviews."
        )
    return _("No clear change"), _(
        "With this many reviews, chance alone often moves the share this much."
    )
