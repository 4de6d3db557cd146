"""Keeps corrections with the guest's words that they judged, when reviews change or are merged."""

from django.db.models import QuerySet

from reviews.models import Handling, Review
from reviews.results.editing import corrections_in, to_store


def follow_rewording(reviews: QuerySet[Review]) -> None:
    """Move each correction to where its words now are, and drop it if they are gone."""
    handlings = Handling.objects.filter(review__in=reviews, corrections__0__isnull=False)
    for handling in handlings.select_related("review"):
        kept = to_store(corrections_in(handling.review.full_text, handling.corrections))
        if kept != handling.corrections:
            handling.corrections = kept
            handling.save(update_fields=["corrections"])
