"""Makes a synthetic market in Inside Airbnb's columns. Outcomes follow care, price and noise."""

import datetime as dt
import random
from collections.abc import Iterator
from typing import Any

from hotelplatform.sample.reviews import Story, review_text

LISTINGS = 400
SCRAPED, YEAR_BEFORE = dt.date(2026, 9, 30), dt.date(2025, 9, 30)
SEASONS = (0.6, 0.65, 0.8, 1, 1, 1.2, 1.5, 1.5, 1.05, 1, 0.7, 1)  # From January.
MONTHS_REVIEWED, MONTHS_WITH_TEXT = 60, 12  # Texts are few, as scoring them delays the demo.
GUESTS = Story((0.85, 0.85), (0, 0), 0, ("value", "value"))
OWN_GUESTS = Story((0.5, 0.5), (0, 0), 0, ("comfort", "comfort"))
NEIGHBOURHOODS = {  # Its price against the market's, and what hosts say of it.
    "Harbourside": (1.3, "Steps from the ferry and the fish market."),
    "Old Town": (1.2, "Among the lanes below the cathedral."),
    "Millbrook": (0.9, "A leafy suburb with a tram into town."),
    "Northgate": (0.8, "Handy for the station and the university."),
}
KINDS = {"flat": "Entire home/apt", "cottage": "Entire home/apt", "room": "Private room"}
BASIC_AMENITIES = ["Wifi", "Heating", "Kitchen", "TV", "Washer", "Smoke alarm"]
EXTRA_AMENITIES = ["Coffee maker", "Self check-in", "Garden", "Free parking", "Crib", "Bathtub"]
STYLES = (  # From the least cared for to the most.
    ("Basic", "A place to sleep. Bring your own towels."),
    ("Practical", "Simply furnished, with what you need for a few nights."),
    ("Bright", "Recently decorated, with a comfortable bed and a desk."),
    ("Lovingly restored", "Linen sheets, local art and a welcome basket from the bakery."),
)


def sample_listings(count: int = LISTINGS) -> Iterator[dict[str, Any]]:
    rng, map_rng = random.Random(0), random.Random(1)
    for number in range(1, count + 1):
        care = rng.random()
        style, promise = STYLES[int(care * len(STYLES))]
        place, (place_factor, surroundings) = rng.choice(list(NEIGHBOURHOODS.items()))
        kind, room_type = rng.choice(list(KINDS.items()))
        bedrooms = 1 if kind == "room" else rng.randint(1, 3)
        markup = rng.uniform(0.7, 1.5)
        minimum_nights = rng.choice((1, 1, 2, 2, 3, 14))
        appeal = care - (markup - 1) - 0.6 * (minimum_nights > 7) + rng.gauss(0, 0.3)
        recent_reviews = max(0, round(appeal * 20))
        yield {
            "id": number,
            "host_id": rng.randint(1, count * 2 // 3),
            "last_scraped": str(SCRAPED),
            "name": f"{style} {kind} in {place}",
            "description": f"{promise} {surroundings}",
            "neighbourhood_cleansed": place,
            "latitude": round(
                map_rng.gauss(0.02 * list(NEIGHBOURHOODS).index(place), 0.005) + 45, 5
            ),
            "longitude": round(map_rng.gauss(-30, 0.01), 5),  # At sea: this is no real town.
            "room_type": room_type,
            "accommodates": bedrooms * 2,
            "bedrooms": bedrooms,
            "amenities": [name for name in BASIC_AMENITIES if rng.random() < 0.85]
            + [name for name in EXTRA_AMENITIES if rng.random() < care],
            "price": round((30 + 30 * bedrooms) * place_factor * markup),
            "minimum_nights": minimum_nights,
            "number_of_reviews": recent_reviews + rng.randint(2, 40),
            "number_of_reviews_ltm": recent_reviews,
            "review_scores_rating": round(min(5, 4.5 + 0.45 * care + rng.gauss(0, 0.15)), 2),
        }


def earlier_listings() -> Iterator[dict[str, Any]]:
    """Yield the market a year before: smaller, cheaper, and with some listings that then left."""
    rng = random.Random(2)
    for listing in sample_listings():
        fate = rng.random()
        if fate > 0.1:
            yield listing | {
                "id": listing["id"] + LISTINGS * (fate < 0.2),
                "last_scraped": str(YEAR_BEFORE),
                "price": round(listing["price"] * rng.choice((1, 1, 0.95, 0.9, 0.85))),
                "amenities": [name for name in listing["amenities"] if rng.random() < 0.95],
                "number_of_reviews_ltm": round(listing["number_of_reviews_ltm"] * 1.1),
            }


def sample_market_reviews(own: int) -> Iterator[dict[str, Any]]:
    """Yield some of the market's reviews. The first `own` listings get more, and worse ones."""
    rng = random.Random(3)
    idle = {listing["id"] for listing in sample_listings() if not listing["number_of_reviews_ltm"]}
    for age in range(MONTHS_REVIEWED):
        year, month = divmod(SCRAPED.year * 12 + SCRAPED.month - 1 - age, 12)
        for _ in range(round(45 * 0.99**age * SEASONS[month])):
            listing = rng.randint(1, own if rng.random() < 0.2 else LISTINGS)
            text = review_text(OWN_GUESTS if listing <= own else GUESTS, rng)[1]
            if listing in idle and age <= 12:
                continue
            yield {
                "listing_id": listing,
                "id": rng.getrandbits(40),
                "date": str(dt.date(year, month + 1, rng.randint(1, 28))),
                "comments": text if age < MONTHS_WITH_TEXT else "",
            }
