from django.shortcuts import get_object_or_404

from hotelplatform.accounts.models import Organisation
from hotelplatform.hotels.models import Hotel


def hotel_or_404(organisation: Organisation, pk: int) -> Hotel:
    return get_object_or_404(Hotel.objects.of(organisation), pk=pk)
