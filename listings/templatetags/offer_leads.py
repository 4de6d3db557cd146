"""Template tags that open the pages of markets and offers with their answer, in plain sentences."""

from collections.abc import Sequence
from typing import Any

from django.template import Library
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from hotelplatform.web.filters import percent
from hotelplatform.web.tags import lead, with_link
from listings.positioning.landscape import Landscape
from listings.positioning.positions import Position, telling_percentiles
from listings.templatetags.offers import advice
from reviews.results.names import name_of

AVERAGE = range(40, 61)  # The percentiles that count as the middle of a market.
NOTABLE_PRICE_GAP = 0.1

register = Library()


@register.simple_tag
def offer_lead(position: Position) -> str:
    """Say how a scored offer stands in its market, and what to try."""
    percentiles = telling_percentiles([position.visit, position.rating])
    is_ahead = any(percentile >= AVERAGE.stop for percentile in percentiles)
    is_behind = any(percentile < AVERAGE.start for percentile in percentiles)
    if not percentiles:
        tone, answer = "", _("This market’s data cannot tell strong offers from weak ones.")
    elif is_ahead and is_behind and percentiles[0] > percentiles[1]:
        tone = "mixed"
        answer = _("This offer looks strong for getting reviews, but weak on rating.")
    elif is_ahead and is_behind:
        tone = "mixed"
        answer = _("This offer looks strong on rating, but weak for getting reviews.")
    elif is_ahead:
        tone, answer = "positive", _("As described, this offer looks stronger than most others.")
    elif is_behind:
        tone, answer = "negative", _("As described, this offer looks weaker than most others.")
    else:
        tone, answer = "", _("As described, this offer looks about average for its market.")
    sentences = [_price_gap(position)]
    if suggestions := (position.advice or {}).get("suggestions"):
        sentences.append(_("Try first: %(change)s.") % {"change": advice(suggestions[0]["text"])})
    if complaints := position.experience.complained_of:
        text = _("Guests complain about something that you list: %(topic)s.")
        sentences.append(text % {"topic": name_of(complaints[0].topic)})
    return lead(tone, answer, sentences)


@register.simple_tag
def effect_words(effect: dict[str, Any]) -> str:
    """Say whether a what-if edit clearly helps or harms the offer."""
    changes = [change for change in (effect["visit"], effect["rating"]) if change]
    helps = any(change["low"] > 0 for change in changes)
    harms = any(change["high"] < 0 for change in changes)
    if helps and harms:
        return _("This edit is a trade-off: one chance rises and the other falls.")
    if helps:
        return _("This edit looks like a gain.")
    return _("This edit looks like a loss.") if harms else _("This edit makes no clear difference.")


@register.simple_tag
def market_lead(
    landscape: Landscape, positions: Sequence[Position], tasks_at_chance: Sequence[str]
) -> str:
    """Say how many of the organisation's offers trail the market, and which to open first."""
    counts = {(visit, rating): own for visit, rating, _listings, own in landscape.quadrants}
    total = sum(counts.values())
    if not total or tasks_at_chance:
        return lead(
            "",
            _("Your offers cannot be ranked on both reviews and rating in this market yet."),
            [_("Open an offer to compare its price and amenities with similar ones nearby.")],
        )
    weak, strong = counts[False, False], counts[True, True]
    if weak:
        answer = ngettext(
            "%(count)s of your offers looks weak both for getting reviews and on rating.",
            "%(count)s of your offers look weak both for getting reviews and on rating.",
            weak,
        ) % {"count": weak}
    else:
        answer = _("None of your offers looks weak both for getting reviews and on rating.")
    rest = ngettext(
        "%(count)s of the %(total)s that are scored is ahead of the typical listing on both.",
        "%(count)s of the %(total)s that are scored are ahead of the typical listing on both.",
        strong,
    )
    sentences = [rest % {"count": strong, "total": total}]
    ranks = [
        (position.visit.percentile + position.rating.percentile, position.listing)
        for position in positions
        if position.visit and position.rating
    ]
    if ranks:
        _rank, weakest = min(ranks, key=lambda pair: pair[0])
        text = _("The weakest on this page is “%(name)s”.")
        text %= {"name": weakest.name or weakest.external_id}
        address = reverse("offer", args=[weakest.pk])
        sentences.append(with_link(text, _("See what to try."), address))
    return lead("mixed" if weak else "positive", answer, sentences)


@register.simple_tag
def markets_lead(rows: Sequence[tuple[Any, object]]) -> str:
    """Name the next step, given each market and its active model, if it has one."""
    for market, version in rows:
        if not version:
            answer = _("%(market)s needs a model before its offers can be ranked.")
            step = with_link("", _("Train one."), reverse("market-model", args=[market.pk]))
            return lead("mixed", answer % {"market": market.name}, [step])
    if own := sum(market.own for market, _version in rows):
        answer = ngettext(
            "%(count)s offer of yours is compared with its market.",
            "%(count)s offers of yours are compared with their markets.",
            own,
        )
        step = _("Open a market to see which offers lead, which trail and what to try.")
        return lead("", answer % {"count": f"{own:,}"}, [step])
    step = _("Open a market and claim your listings, to see how they stand.")
    return lead("", _("None of these listings is yours yet."), [step])


def _price_gap(position: Position) -> str:
    price = position.comparison.price
    if not price or price.difference is None:
        return ""
    if abs(price.difference) < NOTABLE_PRICE_GAP:
        return _("Its price is close to that of similar offers nearby.")
    if price.difference > 0:
        text = _("It costs %(gap)s more than similar offers nearby.")
    else:
        text = _("It costs %(gap)s less than similar offers nearby.")
    return text % {"gap": percent(abs(price.difference))}
