"""Makes synthetic reviews by combining model-written phrases with a seeded generator."""

import datetime as dt
import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from mlcore.sentiment.results import SPECIFIC_ASPECTS

DAYS = 450
RECENT_DAYS = 60
REVIEWS_PER_HOTEL = 300
HARSH_SITE, KIND_SITE = "Site A", "Site B"
TRIP_TYPES = ("Business", "Couple", "Family")
ROOM_TYPES = ("Double", "Twin", "Suite")
URGENT = {"en": "We found bedbugs in the mattress.", "zh": "卫生间里有蟑螂"}


@dataclass(frozen=True)
class Story:
    """Describes a hotel's guests. Each pair is for the earlier days and for the recent ones."""

    happy: tuple[float, float]  # Of the kind site's guests. The harsh site has fewer.
    harsh: tuple[float, float]  # The share of guests from the harsh site.
    chinese: float
    weakness: tuple[str, str]  # The aspect that unhappy guests always complain of.
    # One of an aspect's complaints, by its place among the phrases, and the room type that has it.
    fault: tuple[str, int, str] | None = None


HOTELS = {
    "Harbour Lantern Hotel": Story((0.98, 0.98), (0.2, 0.2), 0.3, ("value", "value")),
    "Old Mill Inn": Story(
        (0.97, 0.5), (0.2, 0.2), 0.2, ("food", "cleanliness"), ("cleanliness", 1, "Suite")
    ),
    "Station Court Apartments": Story(
        (0.97, 0.97), (0.15, 0.8), 0.4, ("comfort", "comfort"), ("comfort", 0, "Twin")
    ),
    "云溪山居": Story((0.72, 0.99), (0.1, 0.1), 0.85, ("service", "location")),
}


def sample_reviews(per_hotel: int = REVIEWS_PER_HOTEL) -> Iterator[dict[str, Any]]:
    """Yield reviews up to today, so that the newest raise alerts."""
    phrases = _phrases()
    rng, today = random.Random(0), dt.date.today()  # noqa: DTZ011
    rooms = random.Random(1)
    for hotel, story in HOTELS.items():
        for number in range(per_hotel):
            age = int(DAYS * (1 - (number + rng.random()) / per_hotel) ** 1.3)
            phase = age < RECENT_DAYS
            is_harsh = rng.random() < story.harsh[phase]
            happy = rng.random() < story.happy[phase] * (0.5 if is_harsh else 1)
            language = "zh" if rng.random() < story.chinese else "en"
            parts = _parts(language, happy, story.weakness[phase], rng)
            yield {
                "id": f"sample-{number}",
                "hotel": hotel,
                "source": HARSH_SITE if is_harsh else KIND_SITE,
                "trip_type": rng.choice(TRIP_TYPES),
                "room_type": _room_type(story, phrases[language], parts, rooms),
                "date": str(today - dt.timedelta(days=age)),
                "rating": f"{_rating(happy, rng)}/5",
                "text": _joined(parts, language),
            }


def review_text(story: Story, rng: random.Random) -> tuple[int, str]:
    """Return the rating and the text of a recent guest from the kind site."""
    happy, language = rng.random() < story.happy[1], "zh" if rng.random() < story.chinese else "en"
    return _rating(happy, rng), _joined(_parts(language, happy, story.weakness[1], rng), language)


@cache
def _phrases() -> Any:
    return json.loads(Path(__file__).with_name("phrases.json").read_text("utf-8"))


def _rating(happy: bool, rng: random.Random) -> int:
    return rng.choice((4, 4, 4, 5, 5, 5) if happy else (1, 2, 2))


def _joined(parts: list[str], language: str) -> str:
    return "，".join(parts) + "。" if language == "zh" else " ".join(parts)


def _room_type(story: Story, phrases: dict[str, Any], parts: list[str], rng: random.Random) -> str:
    if story.fault:
        aspect, place, room_type = story.fault
        is_affected = phrases["complaint"][SPECIFIC_ASPECTS.index(aspect)][place] in parts
        if is_affected and rng.random() < 0.9:
            return room_type
    return rng.choices(ROOM_TYPES, weights=(5, 3, 2))[0]


def _parts(language: str, happy: bool, weakness: str, rng: random.Random) -> list[str]:
    phrases = _phrases()[language]
    main, other = ("praise", "complaint") if happy else ("complaint", "praise")
    aside, *aspects = rng.sample(range(len(SPECIFIC_ASPECTS)), rng.randint(3, 5) if happy else 2)
    aspects = aspects if happy else sorted({SPECIFIC_ASPECTS.index(weakness), *aspects})
    parts = [rng.choice(phrases[main][aspect]) for aspect in aspects]
    if rng.random() < 0.3 and aside not in aspects:
        parts.insert(rng.randint(0, len(parts)), rng.choice(phrases[other][aside]))
    if rng.random() < 0.5:
        parts.insert(0, rng.choice(phrases["opening"]))
    if rng.random() < 0.7:
        parts.append(rng.choice(phrases["happy" if happy else "unhappy"]))
    if not happy and weakness == "cleanliness" and rng.random() < 0.15:
        parts.insert(1, URGENT[language])
    return parts
