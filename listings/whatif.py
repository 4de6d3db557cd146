"""Answers what-if edits in the process that asks. It stores nothing."""

import threading
from dataclasses import asdict, replace
from typing import Any

from listings.comparables import our_amenities
from listings.models import Listing
from listings.positioning import CAVEAT
from listings.predictors import predictor_of
from listings.queries import require_version
from listings.services import check_nights
from mlcore.errors import UserError

_ONE_AT_A_TIME = threading.Lock()  # Threads share a tokenizer, and would each load the model.


def what_if(listing: Listing, edits: dict[str, Any]) -> dict[str, Any]:
    """`edits` holds new values of an offer's fields, and `add_amenities` and `remove_amenities`."""
    from mlcore.offers.whatif import effects_of

    version, offer, edits = require_version(listing.market), listing.offer, dict(edits)
    labels = list(edits.pop("amenities", offer.amenities))
    for unwanted in edits.pop("remove_amenities", ()):
        labels = _without(labels, unwanted)
    labels += edits.pop("add_amenities", ())
    edited = replace(offer, **edits, amenities=sorted(set(labels)))
    if edits.keys() & {"minimum_nights", "maximum_nights"} and edited != offer:
        check_nights(edited.minimum_nights, edited.maximum_nights)
    with _ONE_AT_A_TIME:
        predictor = predictor_of(version)
        [effect] = effects_of(predictor, offer, [edited])
    unknown = predictor.knowledge.amenities.unmapped(set(labels) - set(offer.amenities))
    notes = effect.notes + [f"{label!r} is not an amenity that we know." for label in unknown]
    hidden = dict.fromkeys(("visit", "rating")) if effect.outside else {}
    return (
        asdict(effect) | hidden | {"notes": notes, "model_version": version.name, "caveat": CAVEAT}
    )


def _without(labels: list[str], unwanted: str) -> list[str]:
    """By its label or its meaning: "wifi" also removes "Fast wifi – 72 Mbps"."""
    amenities = our_amenities()
    meant = set(amenities.map(unwanted))
    kept = [
        label
        for label in labels
        if label.casefold() != unwanted.casefold() and not meant & amenities.held([label])
    ]
    if kept == labels:
        raise UserError(f"The offer does not list {unwanted!r}.")
    return kept
