"""Creates and updates reviews. Every review passes here, from a file, a partner or a service."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.db import transaction

from hotelplatform.accounts.models import Organisation
from hotelplatform.common.bulk import listed
from hotelplatform.hotels.models import Hotel
from hotelplatform.intake.columns.report import CREATED, REJECTED, UNCHANGED, UPDATED
from hotelplatform.intake.imports.writer import ImportWriter
from mlcore.text.language import detect_language
from mlcore.text.reading import Reading
from reviews.changes import announce, score_soon
from reviews.identity import SYNCED, traits_of
from reviews.models import SCORED_FIELDS, TEXT_FIELDS, Erased, Review
from reviews.storing.corrections import follow_rewording
from reviews.storing.expiring import make_lasting, renew
from reviews.storing.look_alikes import newest_review_id
from reviews.storing.matching import ID_FIELDS, Incoming, Match, Matcher, Origin
from reviews.storing.synced import allowed_values, keep_out_old_wording

DELETED = "deleted"  # The outcome of a review that was deleted for good, and so stays out.


class Stored(NamedTuple):
    review: int | None
    outcome: str


@transaction.atomic
def receive_reviews(organisation: Organisation, incoming: Sequence[Incoming]) -> list[Stored]:
    """Store a partner's reviews, and have them scored."""
    organisation.lock()
    stored = store_reviews(organisation, incoming, Matcher(Origin.PARTNER), ImportWriter(None))
    if any(outcome in (CREATED, UPDATED) for _, outcome in stored):
        score_soon(organisation)
    return stored


def store_reviews(
    organisation: Organisation, incoming: Sequence[Incoming], matcher: Matcher, writer: ImportWriter
) -> list[Stored]:
    """Create or update each review, and reject an empty one. Call it under the lock."""
    matches, outcomes = matcher.match(incoming), []
    renew(matches)
    new: dict[str | int, Match] = {}  # By identity, so that a review that comes twice is one row.
    for index, match in enumerate(matches):
        first = new.get(match.identity)
        earlier = vars(match.review) if match.review else first.values if first else {}
        if match.takes_id_from:
            match.takes_id_from.change({"external_id": "", "id_is_row_number": False})
        if match.is_deleted:
            outcomes.append(DELETED)
            if match.is_twin and matcher.origin is Origin.SERVICE:  # The guest may yet rewrite it.
                erased = Erased(organisation=organisation, marks=match.traits)
                erased.move_to(Hotel.objects.get(pk=match.hotel))
        elif _is_empty(match.values) and _is_empty(earlier | match.values):
            outcomes.append(REJECTED)
        elif match.review:
            outcomes.append(_update(match.review, match, writer))
        elif first:
            first.values = earlier | match.values
            first.traits = traits_of(first.values)
            outcomes.append(UNCHANGED if first.values == earlier else UPDATED)
        else:
            new[match.identity or index] = match
            outcomes.append(CREATED)
    new_ids = dict(zip(new, _insert(organisation, list(new.values()), writer), strict=True))
    matcher.set_aside(list(new_ids.values()))

    stored = []
    for index, (match, outcome) in enumerate(zip(matches, outcomes, strict=True)):
        pk = match.review.pk if match.review else new_ids.get(match.identity or index)
        stored.append(Stored(None if outcome == REJECTED else pk, outcome))
    changed = [pk for pk, outcome in stored if pk and outcome in (CREATED, UPDATED)]
    updated = [pk for pk, outcome in stored if pk and outcome == UPDATED]
    if updated:
        follow_rewording(Review.with_expiring.filter(pk__in=listed(updated)))
    announce(organisation, Review.with_expiring.filter(pk__in=listed(changed)))
    return stored


def _insert(organisation: Organisation, matches: list[Match], writer: ImportWriter) -> list[int]:
    """Insert the reviews, and return their ids in the same order."""
    if not matches:
        return []
    newest = newest_review_id()
    rows = [
        {
            **match.values,
            "organisation_id": organisation.pk,
            "hotel_id": match.hotel,
            "identity": match.identity,
            "fingerprint": match.traits.fingerprint(match.hotel),
            "language": language_of(match.values),
        }
        for match in matches
    ]
    writer.insert(Review, rows)
    # The organisation is checked here, so that the database takes the short range of ids.
    later = (
        Review.with_expiring.filter(pk__gt=newest).order_by("pk").values_list("pk", "organisation")
    )
    return [pk for pk, owner in later if owner == organisation.pk]


def _update(review: Review, match: Match, writer: ImportWriter) -> str:
    """Update the review. The hotel's own copy replaces one that expires, and is never replaced."""
    values = match.values
    if bool(review.expires_at) == bool(values.get("expires_at")):
        allowed = allowed_values(review, values, match.traits)
        if match.traits.id_kind == SYNCED:
            keep_out_old_wording(review, allowed)
        return writer.update(review, _as_update(review, allowed))
    if not review.expires_at:
        return UNCHANGED
    if _is_empty(values):
        return REJECTED
    new = {"language": language_of(values), "last_import_id": writer.import_id}
    make_lasting(review, values | new)
    return CREATED


def _is_empty(values: dict[str, Any]) -> bool:
    has_content = any(map(values.get, (*TEXT_FIELDS, "sub_ratings")))
    return not has_content and values.get("rating") is None


def _as_update(review: Review, values: dict[str, Any]) -> dict[str, Any]:
    if values.get("id_is_row_number") and review.external_id:  # The stored id is no worse.
        values = {name: value for name, value in values.items() if name not in ID_FIELDS}
    elif values.get("external_id", review.external_id) != review.external_id:
        values = {"id_is_row_number": False} | values
    if review.sub_ratings and values.get("scale") is None:  # They need it without a rating too.
        values = values | {"scale": review.scale}
    if values.get("is_translation") and review.language:  # The guest's own words stay.
        return {name: value for name, value in values.items() if name not in SCORED_FIELDS}
    before = {name: getattr(review, name) for name in SCORED_FIELDS}
    after = {name: values.get(name, old) for name, old in before.items()}
    return values if after == before else {**values, "language": language_of(after)}


def language_of(values: Mapping[str, Any]) -> str:
    if values.get("is_translation"):
        return ""
    words = Reading.of({name: values.get(name, "") for name in TEXT_FIELDS}).words
    return detect_language(words) if words.strip() else ""
