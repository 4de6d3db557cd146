"""Makes a synthetic market in Inside Airbnb's columns. Outcomes follow care, price and noise."""

import random
from collections.abc import Iterator
from typing import Any

LISTINGS = 400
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
            "last_scraped": "2026-09-30",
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
