"""Gives aspects, topics, problems, urgent matters and languages the names that pages show."""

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
    "overall": _("The stay as a whole"),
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
    "insects": _("Insects"),
    "accessibility": _("Accessibility"),
    "lighting": _("Lighting"),
    "sockets": _("Sockets"),
    "equipment": _("Equipment"),
    "booking": _("Booking details"),
    "pests": _("Pests"),
    "theft": _("Theft"),
    "injury": _("Injury"),
    "illness": _("Illness"),
    "harassment": _("Harassment"),
    "fire_safety": _("Fire safety"),
    "security": _("Security"),
    "language": _("Language"),
    "source": _("Source"),
    "trip_type": _("Trip type"),
    "room_type": _("Room type"),
}
# Problems have their own table, since some share a key with a topic or an aspect.
PROBLEM_NAMES = {
    "noise_outside": _("Noise from outside"),
    "noise_neighbours": _("Thin walls or noisy neighbours"),
    "noise_equipment": _("Noisy equipment"),
    "noise": _("Noise with no source named"),
    "bed": _("Uncomfortable bed"),
    "bedding": _("Poor pillows or duvets"),
    "temperature": _("Too hot, cold or stuffy"),
    "lighting": _("Too dark or too bright"),
    "view": _("Poor view or no window"),
    "room_small": _("Small room"),
    "worn": _("Dated or worn"),
    "broken_item": _("Something broken"),
    "missing_item": _("Missing supplies"),
    "room_dirty": _("Dirty room"),
    "bathroom_dirty": _("Dirty bathroom"),
    "linen_dirty": _("Dirty sheets or towels"),
    "smell": _("Bad smell"),
    "insects": _("Insects or vermin"),
    "shower": _("Poor shower or no hot water"),
    "drain_or_leak": _("Blocked drain or leak"),
    "bathroom_design": _("Small or awkward bathroom"),
    "wifi": _("Poor Wi-Fi"),
    "tv": _("Poor TV"),
    "sockets": _("Too few sockets"),
    "lift": _("Slow, broken or no elevator"),
    "parking": _("Difficult or costly parking"),
    "pool": _("Disappointing pool"),
    "gym_or_spa": _("Disappointing gym or spa"),
    "breakfast_quality": _("Poor breakfast"),
    "breakfast_price": _("Breakfast costly or not included"),
    "breakfast_service": _("Crowded or slow breakfast"),
    "restaurant_or_bar": _("Poor restaurant or bar"),
    "staff_manner": _("Rude or unhelpful staff"),
    "slow_or_ignored": _("Slow or ignored requests"),
    "no_housekeeping": _("Room not serviced"),
    "check_in": _("Slow check-in or check-out"),
    "not_as_booked": _("Not as booked"),
    "billing": _("Unexpected or wrong charges"),
    "too_expensive": _("Too expensive"),
    "location": _("Inconvenient location"),
    "transport": _("Poor shuttle or taxi"),
    "accessibility": _("Poor accessibility"),
    "other": _("Other complaints"),
}
DEPARTMENT_NAMES = {
    "maintenance": _("Maintenance"),
    "housekeeping": _("Housekeeping"),
    "front_desk": _("Front desk"),
    "management": _("Management"),
    "leisure": _("Leisure"),
    "food_and_drink": _("Food and drink"),
}


def name_of(key: str) -> str:
    """Return a key's name. A topic that users added keeps their spelling."""
    return str(NAMES.get(key, key.replace("_", " ")))


def problem_name(problem: str) -> str:
    return str(PROBLEM_NAMES.get(problem, problem))


def department_name(department: str) -> str:
    return str(DEPARTMENT_NAMES[department])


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
