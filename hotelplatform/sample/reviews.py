"""Synthetic reviews: model-written phrases, combined by a seeded generator."""

import datetime as dt
import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

FIRST_DAY = dt.date(2024, 10, 1)
DAYS = 730
REVIEWS_PER_HOTEL = 150
# Each hotel's share of happy guests at the start and at the end, and its share of Chinese ones.
HOTELS = {
    "Harbour Lantern Hotel": (0.95, 0.92, 0.3),
    "Old Mill Inn": (0.95, 0.4, 0.2),
    "Station Court Apartments": (0.5, 0.95, 0.4),
    "云溪山居": (0.85, 0.85, 0.85),
}


def sample_reviews(per_hotel: int = REVIEWS_PER_HOTEL) -> Iterator[dict[str, Any]]:
    phrases = json.loads(Path(__file__).with_name("phrases.json").read_text("utf-8"))
    rng = random.Random(0)
    for hotel, (at_start, at_end, chinese) in HOTELS.items():
        for number in range(per_hotel):
            elapsed = (number + rng.random()) / per_hotel
            happy = rng.random() < at_start + (at_end - at_start) * elapsed
            language = "zh" if rng.random() < chinese else "en"
            parts = _parts(phrases[language], happy, rng)
            yield {
                "id": f"sample-{number}",
                "hotel": hotel,
                "source": "synthetic",
                "date": str(FIRST_DAY + dt.timedelta(days=int(elapsed * DAYS))),
                "rating": f"{rng.choice((3, 4, 4, 5, 5, 5) if happy else (1, 2, 2))}/5",
                "text": "，".join(parts) + "。" if language == "zh" else " ".join(parts),
            }


def _parts(phrases: dict[str, Any], happy: bool, rng: random.Random) -> list[str]:
    main, other = ("praise", "complaint") if happy else ("complaint", "praise")
    aside, *aspects = rng.sample(range(len(phrases[main])), rng.randint(3, 5))
    parts = [rng.choice(phrases[main][aspect]) for aspect in aspects]
    if rng.random() < 0.3:
        parts.insert(rng.randint(0, len(parts)), rng.choice(phrases[other][aside]))
    if rng.random() < 0.5:
        parts.insert(0, rng.choice(phrases["opening"]))
    if rng.random() < 0.7:
        parts.append(rng.choice(phrases["happy" if happy else "unhappy"]))
    return parts
