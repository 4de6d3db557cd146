"""Deletes reviews and hotels for good."""

from functools import partial

from django.db import transaction

from hotelplatform.accounts.models import ApiKey, Organisation
from hotelplatform.api.idempotency import forget_words_of
from hotelplatform.events.feed import emit
from hotelplatform.events.models import Event
from hotelplatform.hotels.models import Hotel
from hotelplatform.intake.models import Change, Import
from reviews.models import Erased, Review
from reviews.services import announce
from reviews.training import discard_idle_orders

BATCH = 2000


@transaction.atomic
def erase_review(review: Review) -> None:
    """It also stays out when the next file has it again."""
    organisation = review.organisation
    delete_reviews(organisation, [review.pk])
    Erased.objects.get_or_create(
        organisation=organisation, identity=review.identity, hotel=review.hotel
    )
    discard_idle_orders(organisation)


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
    organisation, reviews = hotel.organisation, Review.objects.filter(hotel=hotel)
    # Rows that its files rejected may hold its guests' words.
    for order in Import.objects.filter(pk__in=reviews.values("last_import")).exclude(
        rejected_rows=""
    ):
        Import.objects.filter(pk=order.pk).update(rejected_rows="")
        transaction.on_commit(partial(order.rejected_rows.delete, save=False))
    while True:
        with transaction.atomic():
            organisation.lock()
            if ids := list(reviews.values_list("pk", flat=True)[:BATCH]):
                delete_reviews(organisation, ids)
                continue
            emit(organisation, Event.Type.HOTEL_DELETED, [{"hotel": hotel.pk}])
            for key in ApiKey.objects.filter(hotels=hotel):
                key.deleted_hotels.append(hotel.pk)
                key.save(update_fields=["deleted_hotels"])
            Hotel.objects.filter(pk=hotel.pk).delete()
            discard_idle_orders(organisation)
            return
