"""Gives aspects, topics, urgent matters and languages the translated names that pages show."""

from django.utils.translation import get_language_info, gettext
from django.utils.translation import gettext_lazy as _

from reviews.results.filters import UNSTATED

NAMES = {
    "cleanliness": _("Cleanliness"),
    "comfort": _("Comfort"),
    "facilities": _("Facilities"),
    "food": _("Food"),
    "location": _("Location"),
    "room": _("Room"),
    "service": _("Service"),
    "value": _("Value"),
    "housekeeping": _("Housekeeping"),
    "dirt": _("Dirt"),
    "linen": _("Linen"),
    "noise": _("Noise"),
    "sleep": _("Sleep"),
    "mosquitoes": _("Mosquitoes"),
    "bed": _("Bed"),
    "bathroom": _("Bathroom"),
    "air_conditioning": _("Air conditioning"),
    "smell": _("Smell"),
    "room_size": _("Room size"),
    "view": _("View"),
    "decor": _("Decor"),
    "amenities": _("Room amenities"),
    "hair_dryer": _("Hair dryer"),
    "fridge": _("Fridge"),
    "tea_and_coffee": _("Tea and coffee"),
    "kitchen": _("Kitchen"),
    "hot_water": _("Hot water"),
    "balcony": _("Balcony"),
    "hot_tub": _("Hot tub"),
    "crib": _("Crib"),
    "tv": _("TV"),
    "wifi": _("Wi-Fi"),
    "parking": _("Parking"),
    "pool": _("Pool"),
    "gym_and_spa": _("Gym and spa"),
    "elevator": _("Elevator"),
    "laundry": _("Laundry"),
    "breakfast": _("Breakfast"),
    "restaurant": _("Restaurant"),
    "bar": _("Bar"),
    "transport": _("Transport"),
    "surroundings": _("Surroundings"),
    "check_in": _("Check-in"),
    "check_out": _("Check-out"),
    "staff": _("Staff"),
    "price": _("Price"),
    "extra_charges": _("Extra charges"),
    "pests": _("Pests"),
    "theft": _("Theft"),
    "injury": _("Injury"),
    "illness": _("Illness"),
    "harassment": _("Harassment"),
    "fire_safety": _("Fire safety"),
    "language": _("Language"),
    "source": _("Source"),
    "trip_type": _("Trip type"),
    "room_type": _("Room type"),
}


def name_of(key: str) -> str:
    """Return a key's name. A topic that users added to the vocabulary keeps their spelling."""
    return str(NAMES.get(key, key.replace("_", " ")))


def value_name(value: str, split: str) -> str:
    """Return the name of a review's language, source, trip type or room type."""
    if value in ("", UNSTATED):
        return gettext("No text") if split == "language" else gettext("Not stated")
    if split != "language":
        return value
    if value == "zh":
        return gettext("Chinese")
    try:
        return str(get_language_info(value)["name_translated"])
    except KeyError:
        return value
