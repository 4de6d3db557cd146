"""Creates hotels with their names, in bulk, since a file may name thousands."""

from collections.abc import Sequence

from hotelplatform.accounts.models import Organisation
from hotelplatform.hotels.models import Hotel, HotelName
from hotelplatform.hotels.names import name_key


def create_hotels(organisation: Organisation, names: Sequence[str]) -> list[Hotel]:
    """Create hotels for clean names that find none. Call it under the organisation's lock."""
    by_key: dict[str, Hotel] = {}
    for name in names:
        by_key.setdefault(name_key(name), Hotel(organisation=organisation, name=name))
    hotels = Hotel.objects.bulk_create(by_key.values())
    HotelName.objects.bulk_create(
        [
            HotelName(organisation=organisation, key=key, hotel=hotel, name=hotel.name)
            for key, hotel in by_key.items()
        ],
        update_conflicts=True,  # A deleted hotel may have had the name.
        update_fields=["hotel", "name"],
        unique_fields=["organisation", "key"],
    )
    return hotels
