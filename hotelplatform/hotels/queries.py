from django.shortcuts import get_object_or_404

from hotelplatform.accounts.models import Organisation
from hotelplatform.hotels.models import Hotel
from hotelplatform.intake.values import clean_name
from mlcore.errors import UserError


def hotel_or_404(organisation: Organisation, pk: int) -> Hotel:
    return get_object_or_404(Hotel.objects.of(organisation).select_related("organisation"), pk=pk)


def hotel_named(organisation: Organisation, name: str) -> Hotel:
    if hotel := Hotel.objects.of(organisation).filter(name=clean_name(name)).first():
        return hotel
    raise UserError(f"{organisation.slug} has no hotel {name!r}.")
