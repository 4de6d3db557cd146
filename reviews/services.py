"""Stores reviews, from files and from the API."""

from collections.abc import Sequence
from itertools import count
from typing import Any

from django.db import transaction

from hotelplatform.accounts.models import Organisation
from hotelplatform.hotels.models import Hotel
from hotelplatform.hotels.services import mark_changed
from hotelplatform.intake.ledger import Ledger
from hotelplatform.intake.report import CREATED, UNCHANGED
from hotelplatform.runs.services import request_run
from mlcore.errors import UserError
from mlcore.text.language import detect_language
from mlcore.text.reading import Reading
from reviews.identity import identity_of, key_by_content, key_by_id, numbered
from reviews.models import SCORED_FIELDS, TEXT_FIELDS, Review

Incoming = tuple[int, str, dict[str, Any]]  # Its hotel's id, its key there, and its values.


@transaction.atomic
def receive_review(hotel: Hotel, values: dict[str, Any]) -> tuple[Review, str]:
    """Store one review and have it scored soon. Without an id, it is always a new one."""
    organisation, reviews = hotel.organisation, Review.objects.of(hotel.organisation)
    organisation.lock()
    if external_id := values.get("external_id"):
        key = key_by_id(values.get("source", ""), external_id)
    else:  # Numbered as in a file, so that an export of it imports back as the same review.
        keys = (numbered(key_by_content(values), number) for number in count(1))
        key = next(
            k for k in keys if not reviews.filter(identity=identity_of(hotel.pk, k)).exists()
        )
    [outcome] = store_reviews(organisation, [(hotel.pk, key, values)], Ledger(None))
    review = reviews.get(identity=identity_of(hotel.pk, key))
    if not review.full_text and review.rating is None:
        raise UserError("A review needs text or a rating.")
    if outcome != UNCHANGED:
        score_soon(organisation)
    return review, outcome


def score_soon(organisation: Organisation) -> None:
    request_run(organisation, "score_reviews")


def store_reviews(
    organisation: Organisation, incoming: Sequence[Incoming], ledger: Ledger
) -> list[str]:
    """Each one's outcome. Call it under the organisation's lock."""
    identities = [identity_of(hotel, key) for hotel, key, _ in incoming]
    matching = Review.objects.of(organisation).filter(identity__in=identities)
    stored = {review.identity: review for review in matching}
    outcomes, new = [], []
    for identity, (hotel, _, values) in zip(identities, incoming, strict=True):
        if review := stored.get(identity):
            outcomes.append(ledger.update(review, _as_update(review, values)))
        else:
            keys = {"organisation_id": organisation.pk, "hotel_id": hotel, "identity": identity}
            new.append({**keys, **values, "language": _language_of(values)})
            outcomes.append(CREATED)
    ledger.insert(Review, new)
    mark_changed(one[0] for one, how in zip(incoming, outcomes, strict=True) if how != UNCHANGED)
    return outcomes


def _as_update(review: Review, values: dict[str, Any]) -> dict[str, Any]:
    if values.get("is_translation") and review.language:  # The guest's own words stay.
        return {name: value for name, value in values.items() if name not in SCORED_FIELDS}
    before = {name: getattr(review, name) for name in SCORED_FIELDS}
    after = {name: values.get(name, old) for name, old in before.items()}
    return values if after == before else {**values, "language": _language_of(after)}


def _language_of(values: dict[str, Any]) -> str:
    if values.get("is_translation"):
        return ""
    words = Reading.of({name: values.get(name, "") for name in TEXT_FIELDS}).words
    return detect_language(words) if words.strip() else ""
