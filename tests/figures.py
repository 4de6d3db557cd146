"""Reviews whose scores are given, so that every figure is known."""

import datetime as dt
import uuid

from hotelplatform.hotels.services import get_or_create_hotel, mark_changed
from reviews.models import Review, Score
from reviews.results.active_models import active_models_of
from reviews.results.queries import basis_of
from reviews.results.tags import tags_of
from reviews.results.vocabulary import current_vocabulary


def days_ago(days):
    return dt.datetime.now(dt.UTC).date() - dt.timedelta(days=days)


def add(org, hotel, count=1, date="2024-06-15", *, positive=True, says=(), urgent="", **fields):
    """Each of `says` is such as "-room" or "+food/breakfast", and gets a clause of its own."""
    hotel, active_models = get_or_create_hotel(org, hotel)[0], active_models_of(org)
    is_history = fields.pop("is_history", False)  # Otherwise it arrived on its date.
    text, opinions, topics = fields.pop("text", "We stayed."), [], []
    for said in says:
        aspect, _, topic = said[1:].partition("/")
        polarity = "negative" if said[0] == "-" else "positive"
        clause = f"{'Bad' if said[0] == '-' else 'Good'} {topic or aspect}."
        span = {"start": len(text) + 1, "end": len(text) + 1 + len(clause)}
        opinions.append({"aspect": aspect, "polarity": polarity, **span})
        topics += [{**opinions[-1], "topic": topic}] * bool(topic)
        text += f" {clause}"
    flags = [{"matter": urgent, "start": 0, "end": len(text)}] * bool(urgent)
    fields = {"language": "en", "scale": 5 if "rating" in fields else None, **fields}
    reviews = Review.objects.bulk_create(
        Review(
            organisation=org, hotel=hotel, identity=uuid.uuid4().hex, date=date, text=text, **fields
        )
        for _ in range(count)
    )
    if date and not is_history:
        arrival = min(dt.datetime.fromisoformat(f"{date}T12:00Z"), dt.datetime.now(dt.UTC))
        Review.objects.filter(pk__in=[review.pk for review in reviews]).update(created_at=arrival)
    Score.objects.bulk_create(
        Score(
            organisation=org,
            review=review,
            model_version=active_models.version_for(review.language),
            log_odds=5 if positive else -5,
            opinions=opinions,
            topics=topics,
            urgent=flags,
            tags=tags_of(opinions, topics, flags),
            basis=basis_of(active_models, current_vocabulary()),
        )
        for review in reviews
    )
    mark_changed([hotel.pk])
    return reviews


def add_drop(org, hotel, before, after):
    """From 95% to 60%, for dirt."""
    add(org, hotel, 95, before, says=["+room"], rating=5)
    add(org, hotel, 5, before, positive=False, says=["-food"], rating=2)
    add(org, hotel, 30, after, says=["+room"], rating=5)
    return add(org, hotel, 20, after, positive=False, says=["-cleanliness/dirt"], rating=1)[0].hotel
