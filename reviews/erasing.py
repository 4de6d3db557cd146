"""Deletes reviews and hotels for good."""

from django.db import transaction

from hotelplatform.accounts.models import Organisation
from hotelplatform.api.idempotency import forget_words_of
from hotelplatform.events.feed import emit
from hotelplatform.events.models import Event
from hotelplatform.hotels.models import Hotel
from hotelplatform.intake.models import Change
from reviews.models import Review
from reviews.services import announce

BATCH = 2000


@transaction.atomic
def delete_reviews(organisation: Organisation, ids: list[int]) -> None:
    """With the earlier wordings that were kept for undoing imports and for replaying requests."""
    organisation.lock()
    reviews = Review.objects.of(organisation).filter(pk__in=ids)
    announce(organisation, reviews, Event.Type.REVIEWS_DELETED)
    forget_words_of(ids)
    Change.objects.filter(by__organisation=organisation, by__kind="reviews", row__in=ids).delete()
    reviews.delete()


def delete_hotel(hotel: Hotel) -> None:
    """In short transactions. Listings that it claimed go back to their markets."""
    while True:
        with transaction.atomic():
            hotel.organisation.lock()
            ids = list(Review.objects.filter(hotel=hotel).values_list("pk", flat=True)[:BATCH])
            if not ids:
                emit(hotel.organisation, Event.Type.HOTEL_DELETED, [{"hotel": hotel.pk}])
                Hotel.objects.filter(pk=hotel.pk).delete()
                return
            delete_reviews(hotel.organisation, ids)
