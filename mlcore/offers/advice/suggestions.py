"""The few changes, among those that an operator can make, that go with better outcomes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from mlcore.graph.offer import Offer
from mlcore.offers.advice.gaps import lacked_amenities
from mlcore.offers.advice.whatif import Change, Effect, effects_of
from mlcore.offers.predictor import Predictor

SHOWN = 4
MIN_AMENITY_SHARE = 0.05  # Of the market: rarer ones give too little to go on.
SMALLEST_GAIN = 0.002
PRICE_CUT = 0.1
SHORTER_STAYS = (1, 2, 3, 7)


@dataclass(frozen=True)
class Suggestion:
    kind: str  # The field that it edits.
    text: str
    visit: Change | None
    rating: Change | None


def suggestions_for(predictor: Predictor, offer: Offer) -> list[Suggestion]:
    """Each clearly helps one task and clearly harms none. Of each booking rule, only the best."""
    candidates = list(_candidates(predictor, offer))
    effects = effects_of(predictor, offer, [edited for _, _, edited in candidates])
    gains = [_gain(effect, predictor.model.advising) for effect in effects]
    chosen: list[Suggestion] = []
    for at in sorted(range(len(gains)), key=lambda at: -gains[at]):
        kind, text, _ = candidates[at]
        is_new = kind == "amenities" or all(one.kind != kind for one in chosen)
        if gains[at] >= SMALLEST_GAIN and is_new:
            chosen.append(Suggestion(kind, text, effects[at].visit, effects[at].rating))
    return chosen[:SHOWN]


def _gain(effect: Effect, tasks: list[str]) -> float:
    changes: list[Change] = [getattr(effect, task) for task in tasks]
    if effect.outside or any(one.high < 0 for one in changes):
        return 0
    return sum(one.change for one in changes) if any(one.low > 0 for one in changes) else 0


def _candidates(predictor: Predictor, offer: Offer) -> Iterator[tuple[str, str, Offer]]:
    """Only what a guest would welcome: a higher price may go with good ratings, but causes none."""
    if offer.price:
        price = round(offer.price * (1 - PRICE_CUT), 2)
        text = f"Lower the price by {PRICE_CUT:.0%}, to {price:,.2f}"
        yield "price", text, replace(offer, price=price)
    for nights in SHORTER_STAYS:
        if nights < (offer.minimum_nights or 0):
            text = f"Accept stays of {nights} night{'s' * (nights > 1)}"
            yield "minimum_nights", text, replace(offer, minimum_nights=nights)
    if offer.instant_bookable is False:
        yield "instant_bookable", "Allow instant booking", replace(offer, instant_bookable=True)
    shares = predictor.model.space.tags.get("amenities", {})
    addable = {
        one.key: one
        for one in lacked_amenities(offer, predictor.knowledge.amenities)
        if one.addable
    }
    for one in addable.values():
        if one.parent not in addable and shares.get(one.iri, 0) >= MIN_AMENITY_SHARE:
            yield (
                "amenities",
                f"Add: {one.en}",
                replace(offer, amenities=[*offer.amenities, one.en]),
            )
