"""Answers what-if edits and predictions at once. It stores nothing."""

from dataclasses import asdict, replace
from typing import Any

from django.utils import timezone

from hotelplatform.registry.delegating import uses_models
from hotelplatform.registry.models import ModelVersion
from listings.models import Listing, Market, Prediction
from listings.offers.entering import check_nights
from listings.positioning.comparables import our_amenities
from listings.positioning.outlook import outlook_of
from listings.positioning.positions import CAVEAT
from listings.prediction.predictors import predictor_of
from listings.prediction.queries import conditions_of, require_version
from mlcore.errors import UserError
from mlcore.graph.offer import Offer
from mlcore.messages import Message, joined
from mlcore.offers.labels import ALL_TASKS

PRICE_PLACES = {
    "below": Message("This price is below the market's range."),
    "within": Message("This price is within the market's range."),
    "above": Message("This price is above the market's range."),
}


@uses_models
def what_if(listing: Listing, edits: dict[str, Any]) -> dict[str, Any]:
    """Predict the effect of `edits`: new field values, `add_amenities` or `remove_amenities`."""
    from mlcore.offers.advice.whatif import effects_of

    version, offer, edits = require_version(listing.market), listing.offer, dict(edits)
    labels = list(edits.pop("amenities", offer.amenities))
    for unwanted in edits.pop("remove_amenities", ()):
        labels = _without(labels, unwanted)
    labels += edits.pop("add_amenities", ())
    edited = replace(offer, **edits, amenities=sorted(set(labels)))
    if edits.keys() & {"minimum_nights", "maximum_nights"} and edited != offer:
        check_nights(edited.minimum_nights, edited.maximum_nights)
    predictor = predictor_of(version)
    [effect] = effects_of(predictor, offer, [edited])
    changes_price = edited.price != offer.price and "price" in predictor.model.space.fields
    price_notes = _price_notes(predictor, edited) if changes_price else []
    notes = price_notes + effect.notes + _unknown(predictor, set(labels) - set(offer.amenities))
    hidden = dict.fromkeys(ALL_TASKS) if effect.outside else {}
    about = {"changes_price": changes_price, "outside": effect.outside, "notes": notes}
    return asdict(effect) | hidden | about | {**_provenance(version), "caveat": CAVEAT}


@uses_models
def predict(market: Market, values: dict[str, Any]) -> dict[str, Any]:
    version, listing = require_version(market), Listing(market=market, **values)
    offer = listing.offer
    check_nights(offer.minimum_nights, offer.maximum_nights)
    predictor = predictor_of(version)
    [forecast] = predictor.predict([offer])
    notes = _unknown(predictor, set(offer.amenities))
    shown = forecast.as_shown()
    demand = outlook_of(listing, Prediction(**shown)).expected
    return shown | {"expected_demand": demand, "notes": notes, **_provenance(version)}


def _price_notes(predictor: Any, edited: Offer) -> list[str]:
    [forecast] = predictor.predict([edited])
    notes: list[str] = [
        Message(
            "A snapshot shows how listings at each price fare. It cannot show what changing your "
            "price would do to your bookings."
        )
    ]
    if forecast.price and edited.price:
        place = PRICE_PLACES[forecast.price.position(edited.price)]
        low, high = forecast.price.low, forecast.price.high
        text = Message(
            "Four in five such offers ask {low:,.0f} to {high:,.0f}.", low=low, high=high
        )
        notes.insert(0, joined([place, text]))
    return notes


def _unknown(predictor: Any, labels: set[str]) -> list[str]:
    unknown = predictor.knowledge.amenities.unmapped(labels)
    return [Message("{label!r} is not an amenity that we know.", label=label) for label in unknown]


def _provenance(version: ModelVersion) -> dict[str, Any]:
    return {
        "conditions": conditions_of(version),
        "model_version": version.name,
        "scored_at": timezone.now().isoformat(),
    }


def _without(labels: list[str], unwanted: str) -> list[str]:
    """Remove an amenity by its label or meaning: "wifi" also removes "Fast wifi – 72 Mbps"."""
    amenities = our_amenities()
    meant = set(amenities.map(unwanted))
    kept = [
        label
        for label in labels
        if label.casefold() != unwanted.casefold() and not meant & amenities.held([label])
    ]
    if kept == labels:
        error = UserError("The offer does not list {label!r}.", label=unwanted)
        raise error.about("remove_amenities")
    return kept
