"""Reviews whose scores are given, so that every figure is known."""

import datetime as dt
import uuid

from hotelplatform.hotels.services import get_or_create_hotel, mark_changed
from mlcore.sentiment.taxonomy import PROBLEMS
from reviews.changes import relist
from reviews.models import Review, Score
from reviews.results.active_models import active_models_of
from reviews.results.queries import basis_of
from reviews.results.tags import tags_of


def days_ago(days):
    return dt.datetime.now(dt.UTC).date() - dt.timedelta(days=days)


def add(
    org,
    hotel,
    count=1,
    date="2024-06-15",
    *,
    positive=True,
    says=(),
    urgent="",
    problems=(),
    **fields,
):
    """Each of `says` is such as "-room" or "+food/breakfast", and gets a clause of its own.

    So does each of `problems`, a name or a (name, confidence), with the complaints that it implies.
    """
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
    named = []
    for problem in problems:
        name, confidence = (problem, 1.0) if isinstance(problem, str) else problem
        kind, clause = PROBLEMS[name], f"Trouble with {name}."
        span = {"start": len(text) + 1, "end": len(text) + 1 + len(clause)}
        named.append({"problem": name, "confidence": confidence, **span})
        opinions.append({"aspect": kind.aspect or "facilities", "polarity": "negative", **span})
        topics += [{**opinions[-1], "topic": kind.topic}] * bool(kind.topic)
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
            problems=named,
            urgent=flags,
            tags=tags_of(opinions, topics, named, flags),
            basis=basis_of(active_models),
        )
        for review in reviews
    )
    relist(org, [review.pk for review in reviews])
    mark_changed([hotel.pk])
    return reviews


def add_drop(org, hotel, before, after):
    """From 95% to 60%, for dirt."""
    add(org, hotel, 95, before, says=["+room"], rating=5)
    add(org, hotel, 5, before, positive=False, says=["-food"], rating=2)
    add(org, hotel, 30, after, says=["+room"], rating=5)
    return add(org, hotel, 20, after, positive=False, says=["-cleanliness/dirt"], rating=1)[0].hotel
