"""Stores reviews, from files and from the API."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from hotelplatform.accounts.models import Organisation
from hotelplatform.events.feed import emit_for_reviews
from hotelplatform.events.models import Event
from hotelplatform.hotels.models import Hotel
from hotelplatform.hotels.services import mark_changed
from hotelplatform.intake.ledger import Ledger
from hotelplatform.intake.report import CREATED, UNCHANGED
from hotelplatform.runs.services import request_run
from mlcore.text.language import detect_language
from mlcore.text.reading import Reading
from reviews.identity import identity_of, key_by_id
from reviews.models import SCORED_FIELDS, TEXT_FIELDS, Alert, Review

Incoming = tuple[int, str, dict[str, Any]]  # Its hotel's id, its key there, and its values.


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
    changed = [one for one, how in zip(identities, outcomes, strict=True) if how != UNCHANGED]
    announce(organisation, Review.objects.of(organisation).filter(identity__in=changed))
    return outcomes


def move_reviews(listing: str, old: Hotel, new: Hotel) -> None:
    """With their listing, or the next import of its file would add them again. Under the lock."""
    reviews = Review.objects.of(new.organisation)
    moving = list(reviews.filter(hotel=old, listing=listing).exclude(external_id=""))
    for review in moving:
        review.hotel = new
        review.identity = identity_of(new.pk, key_by_id(review.source, review.external_id))
    there = reviews.filter(identity__in=[review.identity for review in moving])
    taken = set(there.values_list("identity", flat=True))
    moving = [review for review in moving if review.identity not in taken]
    moved = reviews.filter(pk__in=[review.pk for review in moving])
    announce(new.organisation, moved)
    Review.objects.bulk_update(moving, ["hotel", "identity"], 500)
    Alert.objects.filter(review__in=moved).update(hotel=new)
    announce(new.organisation, moved)


def announce(
    organisation: Organisation,
    reviews: QuerySet[Review],
    type: str = Event.Type.REVIEWS_CHANGED,
    **more: Any,
) -> None:
    """Tell the portfolio and the event feed. Call it in the transaction that changes them."""
    pairs = list(reviews.values_list("hotel", "pk"))
    mark_changed(hotel for hotel, _ in pairs)
    emit_for_reviews(organisation, type, pairs, **more)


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
