"""Stores reviews, from files and from the API."""

import uuid
from collections.abc import Iterable
from typing import IO, Any

from django.conf import settings
from django.db import transaction
from django.utils.module_loading import import_string

from hotelplatform.accounts.models import Organisation
from hotelplatform.hotels.models import Hotel
from hotelplatform.hotels.services import get_or_create_hotel
from hotelplatform.intake.report import CREATED, UNCHANGED, UPDATED, Report
from hotelplatform.intake.source import apply_values
from hotelplatform.intake.table import Options
from hotelplatform.runs.services import request_run
from mlcore.errors import UserError
from mlcore.text.language import detect_language
from reviews.identity import identity_of, key_by_id
from reviews.intake import ReviewSource
from reviews.models import TEXT_FIELDS, Review, Score

Incoming = tuple[Hotel, str, dict[str, Any]]  # Its hotel, its key there, and its values.


def import_reviews(
    organisation: Organisation,
    files: Iterable[tuple[str, IO[bytes]]],
    options: Options,
    hotel: str = "",
) -> Report:
    """Import named files, or none of them if one is unreadable. Does not score."""
    report = Report()
    owners = import_string(settings.OFFER_OWNERS)(organisation)
    sources = [ReviewSource(name, file, options, report, hotel, owners) for name, file in files]
    hotels: dict[str, Hotel] = {}
    for source in sources:
        for batch in source.batches():
            for name in dict.fromkeys(record.key[0] for record in batch):
                if name not in hotels:
                    hotels[name], _ = get_or_create_hotel(organisation, name)
            incoming = [(hotels[one.key[0]], one.key[1], one.values) for one in batch]
            report.counts.update(outcome for _, outcome in _store(organisation, incoming))
    return report


@transaction.atomic
def receive_review(hotel: Hotel, values: dict[str, Any]) -> tuple[Review, str]:
    """Store one review and have it scored soon. Without an id, it is always a new one."""
    external_id = values.get("external_id")
    key = key_by_id(values.get("source", ""), external_id) if external_id else uuid.uuid4().hex
    [(review, outcome)] = _store(hotel.organisation, [(hotel, key, values)])
    if not review.full_text and review.rating is None:
        raise UserError("A review needs text or a rating.")
    if outcome != UNCHANGED:
        score_soon(hotel.organisation)
    return review, outcome


def score_soon(organisation: Organisation) -> None:
    request_run(organisation, "score_reviews")


@transaction.atomic
def _store(organisation: Organisation, incoming: list[Incoming]) -> list[tuple[Review, str]]:
    organisation.lock()
    identities = [identity_of(hotel.pk, key) for hotel, key, _ in incoming]
    stored = {
        r.identity: r for r in Review.objects.of(organisation).filter(identity__in=identities)
    }
    results = []
    for identity, (hotel, _, values) in zip(identities, incoming, strict=True):
        if (review := stored.get(identity)) is None:
            review = Review(organisation=organisation, hotel=hotel, identity=identity, **values)
            review.language = _language_of(review)
            results.append((review, CREATED))
        elif changed := apply_values(review, values):
            if not changed.isdisjoint(TEXT_FIELDS):
                review.language = _language_of(review)
                Score.objects.filter(review=review).delete()
            review.save(update_fields=[*changed, "language"])
            results.append((review, UPDATED))
        else:
            results.append((review, UNCHANGED))
    Review.objects.bulk_create(review for review, outcome in results if outcome == CREATED)
    return results


def _language_of(review: Review) -> str:
    words = review.reading.words
    return detect_language(words) if words.strip() else ""
