"""Suggests a few changes that an operator can make, and that go with better outcomes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from mlcore.graph.offer import Offer
from mlcore.messages import Message
from mlcore.offers.advice.gaps import lacked_amenities
from mlcore.offers.advice.whatif import Change, Effect, effects_of
from mlcore.offers.predictor import Predictor

SHOWN = 4
MIN_AMENITY_SHARE = 0.05  # Amenities that are rarer in the market give too little to go on.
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
    """Return edits that clearly help a task and harm none: the best of each booking rule."""
    candidates = list(_candidates(predictor, offer))
    effects = effects_of(predictor, offer, [edited for _, _, edited in candidates])
    gains = [_gain(effect, predictor.model.advising) for effect in effects]
    chosen: list[Suggestion] = []
    for at in sorted(range(len(gains)), key=lambda at: -gains[at]):
        kind, text, _ = candidates[at]
        is_new = kind == "amenities" or all(earlier.kind != kind for earlier in chosen)
        if gains[at] >= SMALLEST_GAIN and is_new:
            chosen.append(Suggestion(kind, text, effects[at].visit, effects[at].rating))
    return chosen[:SHOWN]


def _gain(effect: Effect, tasks: list[str]) -> float:
    changes: list[Change] = [getattr(effect, task) for task in tasks]
    if effect.outside or any(shift.high < 0 for shift in changes):
        return 0
    return sum(shift.change for shift in changes) if any(shift.low > 0 for shift in changes) else 0


def _candidates(predictor: Predictor, offer: Offer) -> Iterator[tuple[str, str, Offer]]:
    """Yield edits that guests would welcome. A higher price causes no good rating."""
    if offer.price:
        price = round(offer.price * (1 - PRICE_CUT), 2)
        text = Message("Lower the price by {cut:.0%}, to {price:,.2f}", cut=PRICE_CUT, price=price)
        yield "price", text, replace(offer, price=price)
    for nights in SHORTER_STAYS:
        if nights < (offer.minimum_nights or 0):
            text = Message("Accept stays of {nights} nights", nights=nights)
            text = Message("Accept stays of 1 night") if nights == 1 else text
            yield "minimum_nights", text, replace(offer, minimum_nights=nights)
    if offer.instant_bookable is False:
        text = Message("Allow instant booking")
        yield "instant_bookable", text, replace(offer, instant_bookable=True)
    shares = predictor.model.space.tags.get("amenities", {})
    lacked = lacked_amenities(offer, predictor.knowledge.amenities)
    addable = {amenity.key: amenity for amenity in lacked if amenity.addable}
    for amenity in addable.values():
        if amenity.parent not in addable and shares.get(amenity.iri, 0) >= MIN_AMENITY_SHARE:
            text = Message("Add: {amenity}", amenity=amenity.en)
            yield "amenities", text, replace(offer, amenities=[*offer.amenities, amenity.en])
