"""Template tags that open a hotel's pages with their answer, in plain sentences."""

from collections.abc import Callable, Sequence

from django.template import Library
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from hotelplatform.web.filters import percent
from hotelplatform.web.tags import lead, with_link
from mlcore.sentiment.taxonomy import PROBLEMS
from mlcore.statistics.change import explain_change
from mlcore.statistics.contrasts import MIN_GUESTS
from mlcore.statistics.intervals import Estimate, Share
from reviews.figures.answers import Column
from reviews.figures.problem_words import problem_sentence
from reviews.figures.problems import Problems
from reviews.figures.scored_reviews import ScoredReviews, sample_of
from reviews.figures.summaries import Mentions, Summary
from reviews.figures.verdicts import MIN_JUDGED, rating_gap_words, satisfaction_words
from reviews.results.filters import Extent, Period, ReviewFilter
from reviews.results.names import name_of, problem_name
from reviews.templatetags.figures import in_words, reviews_url

register = Library()


@register.simple_tag
def hotel_lead(
    review_filter: ReviewFilter,
    summary: Summary,
    aspects: Sequence[Mentions],
    problems: Problems,
    drop: str = "",
    over: Period | None = None,
) -> str:
    """Say how guests feel and what to do. `drop` is the warning from `recent_drop`, and
    `over` is the problems' period if it is not the page's.
    """
    tone, answer = satisfaction_words(summary)
    if (fix := first_fix(problems)) and over:
        fix += " " + _("That covers %(period)s.") % {"period": in_words(over)}
    to_fix = [PROBLEMS[problem.name].aspect for problem in problems.ranked[:1]]
    sentences = [
        rating_gap_words(summary),
        drop,
        _urgent(review_filter, summary.urgent),
        fix,
        _most_praised([aspect for aspect in aspects if aspect.name not in to_fix]),
    ]
    return lead("mixed" if drop and tone == "positive" else tone, answer, sentences)


@register.simple_tag
def recent_drop(review_filter: ReviewFilter, extent: Extent, reviews: ScoredReviews) -> str:
    """Warn of a real drop in the last months, if the page's period holds all that are compared."""
    if not extent.last_date or review_filter.period not in (extent.year, Period()):
        return ""
    earlier, recent = (
        sample_of(reviews.during(period)) for period in (extent.earlier, extent.recent)
    )
    change = explain_change(earlier, recent)
    if not change or change.verdict != "real" or change.real.value >= 0:
        return ""
    address = reverse("change", args=[review_filter.hotel.pk])
    return with_link(
        _("Reviews have clearly got worse in the last 3 months."),
        _("See why."),
        f"{address}?{review_filter.during(extent.recent).query}",
    )


@register.simple_tag
def first_fix(problems: Problems) -> str:
    """Name the first problem. It is only called the first to fix if its cost is beyond doubt."""
    if not problems.ranked:
        return ""
    first = problems.ranked[0]
    text = (
        _("Fix first: %(problem)s.")
        if first.has_clear_cost
        else _("Named most often: %(problem)s.")
    )
    return text % {"problem": problem_sentence(first, problems.outcome)}


@register.simple_tag
def peers_lead(columns: Sequence[Column]) -> str:
    """Say how the first hotel compares with the others: by rating, or else by positive share."""
    summaries = [column.summary for column in columns]
    by_rating = all(summary.rated >= MIN_JUDGED for summary in summaries)
    own, *others = (
        summary.rating if by_rating else _estimate(summary.positive) for summary in summaries
    )
    known = [other for other in others if other]
    if not own or not known:
        return lead("", _("There are too few reviews in this period to compare these hotels."))
    behind = sum(other.low > own.high for other in known)
    ahead = sum(other.high < own.low for other in known)
    if behind:
        answer = ngettext(
            "This hotel is clearly behind %(count)s other hotel here.",
            "This hotel is clearly behind %(count)s other hotels here.",
            behind,
        ) % {"count": behind}
    elif ahead:
        answer = ngettext(
            "This hotel is clearly ahead of %(count)s other hotel here, and clearly behind none.",
            "This hotel is clearly ahead of %(count)s other hotels here, and clearly behind none.",
            ahead,
        ) % {"count": ahead}
    else:
        answer = _("This hotel is not clearly ahead of the others here, or behind them.")
    best = max(other.value for other in known)
    if by_rating:
        basis = _("Guests rate it %(own).2f out of 5, and the best of the others %(best).2f.")
        basis %= {"own": own.value, "best": best}
    else:
        basis = _("%(own)s of its reviews are positive, and %(best)s at the best of the others.")
        basis %= {"own": percent(own.value), "best": percent(best)}
    tone = "negative" if behind else "positive" if ahead else ""
    aspects = [
        {name: mentions.complaints for name, mentions in column.aspects.items()}
        for column in columns
    ]
    gap = _widest_gap([column.problems for column in columns], problem_name)
    return lead(tone, answer, [basis, gap or _widest_gap(aspects, name_of)])


def _widest_gap(hotels: Sequence[dict[str, Share]], label: Callable[[str], str]) -> str:
    """Name the complaint that the first hotel most clearly gets more often than the rest."""
    gaps = []
    for name, complaints in hotels[0].items():
        shares = [hotel[name] for hotel in hotels[1:]]
        pooled = Share(sum(share.hits for share in shares), sum(share.count for share in shares))
        own, others = _estimate(complaints), _estimate(pooled)
        if own and others and complaints.hits >= MIN_GUESTS and own.low > others.high:
            gaps.append((own.value - others.value, name, own.value, others.value))
    if not gaps:
        return ""
    _size, name, own_share, their_share = max(gaps)
    return _(
        "Catch up on: %(aspect)s. %(own)s of its reviews complain of that, against %(others)s of "
        "theirs."
    ) % {"aspect": label(name), "own": percent(own_share), "others": percent(their_share)}


def _estimate(share: Share) -> Estimate | None:
    if share.count < MIN_JUDGED or not share.interval:
        return None
    return Estimate(share.hits / share.count, *share.interval)


def _urgent(review_filter: ReviewFilter, count: int) -> str:
    if not count:
        return ""
    text = ngettext(
        "%(count)s review reports something urgent, such as pests or theft.",
        "%(count)s reviews report something urgent, such as pests or theft.",
        count,
    )
    address = reviews_url(review_filter, sentiment="urgent")
    return with_link(text % {"count": f"{count:,}"}, _("Read what happened."), address)


def _most_praised(aspects: Sequence[Mentions]) -> str:
    liked = [aspect for aspect in aspects if aspect.praise.hits > aspect.complaints.hits]
    if not liked:
        return ""
    best = max(liked, key=lambda aspect: aspect.praise.hits)
    return _("Going well: %(aspect)s, which %(share)s of reviews praise.") % {
        "aspect": name_of(best.name),
        "share": percent(best.praise.value),
    }
