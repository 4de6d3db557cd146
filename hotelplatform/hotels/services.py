from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import F

from hotelplatform.accounts.models import Organisation
from hotelplatform.hotels.models import MAX_NAME, Hotel
from hotelplatform.intake.values import required_name
from mlcore.errors import UserError


def get_or_create_hotel(organisation: Organisation, name: str) -> tuple[Hotel, bool]:
    name = required_name(name, "hotel's name", MAX_NAME)
    return Hotel.objects.get_or_create(organisation=organisation, name=name)


@transaction.atomic
def save_hotel(hotel: Hotel, values: dict[str, Any]) -> None:
    """Create it, or set its `name`, `external_id` or `is_competitor`."""
    hotel.organisation.lock()
    if hotel.pk:
        hotel.refresh_from_db()
    if "name" in values:
        values = values | {"name": required_name(values["name"], "hotel's name", MAX_NAME)}
    others = Hotel.objects.of(hotel.organisation).exclude(pk=hotel.pk)
    if "name" in values and others.filter(name=values["name"]).exists():
        raise UserError("Another hotel has this name.").about("name")
    if values.get("external_id") and others.filter(external_id=values["external_id"]).exists():
        raise UserError("Another hotel has this external id.").about("external_id")
    for name, value in values.items():
        setattr(hotel, name, value)
    hotel.save(update_fields=list(values) if hotel.pk else None)


@transaction.atomic
def upsert_hotel(organisation: Organisation, values: dict[str, Any]) -> tuple[Hotel, bool]:
    """The one with this external id, or else with this name and no other id; and if it is new."""
    organisation.lock()
    hotels, values = Hotel.objects.of(organisation), dict(values)
    if external_id := values.pop("external_id", ""):
        values["external_id"] = external_id
        found = hotels.filter(external_id=external_id) or hotels.filter(
            name=values["name"], external_id=""
        )
    else:
        found = hotels.filter(name=values["name"])
    hotel = next(iter(found), Hotel(organisation=organisation))
    is_new = hotel.pk is None
    save_hotel(hotel, values)
    return hotel, is_new


def mark_changed(hotels: Iterable[int]) -> None:
    """Call it under the organisation's lock, in the transaction that changed their reviews."""
    Hotel.objects.filter(pk__in=set(hotels)).update(revision=F("revision") + 1)
