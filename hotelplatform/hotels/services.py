from hotelplatform.accounts.models import Organisation
from hotelplatform.hotels.models import MAX_NAME, Hotel
from hotelplatform.intake.values import required_name


def get_or_create_hotel(organisation: Organisation, name: str) -> tuple[Hotel, bool]:
    name = required_name(name, "hotel's name", MAX_NAME)
    return Hotel.objects.get_or_create(organisation=organisation, name=name)
