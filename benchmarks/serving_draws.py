"""Draws values for the names in braces of serving_requests.py."""

import datetime as dt

from django.utils import timezone
from serving_data import gather_large_hotel

from hotelplatform.accounts.models import Member
from hotelplatform.dashboard.portfolio import SORTS
from hotelplatform.events.models import Webhook
from hotelplatform.hotels.models import Hotel
from hotelplatform.intake.models import Import
from hotelplatform.registry.models import ModelVersion
from hotelplatform.runs.models import Run
from listings.models import Listing, Market
from reviews.actions.models import Action
from reviews.inbox.correcting import text_digest
from reviews.models import Alert, KeywordTopic, Review
from reviews.results.answering import UNANSWERED
from reviews.sources.connectors.models import Source


def drawer(rng):
    """Return a function that draws a value for each name."""
    originals = Hotel.objects.exclude(name__contains=" #")
    readable = Review.objects.filter(hotel__in=originals, language="zh").order_by("identity")
    reviews, offers = list(readable[:200]), Listing.objects.filter(hotel__isnull=False)
    version = ModelVersion.objects.filter(task="sentiment").latest("pk")
    tables = {
        **{"hotel": Hotel, "topic": KeywordTopic, "action": Action, "source": Source},
        **{"alert": Alert, "member": Member, "file_import": Import, "run": Run, "market": Market},
    }
    ids = {name: model.objects.values_list("pk", flat=True) for name, model in tables.items()}
    choices = {name: sorted(values) for name, values in ids.items()} | {
        "largest": [gather_large_hotel().pk],
        "unanswered": list(readable.filter(UNANSWERED).values_list("pk", flat=True)[:1000]),
        "offer": sorted(offers.values_list("pk", flat=True)),
        "offered": sorted(offers.values_list("hotel", flat=True)),
        "webhook": [Webhook.objects.latest("pk").pk],
        "version_name": [version.name],
        "sort": list(SORTS),
        "state": ["done", "new"],
        "label": ["positive", "negative", ""],
        "number": range(50, 500),
    }

    def draw():
        review, end = rng.choice(reviews), timezone.localdate() - dt.timedelta(rng.randrange(700))
        return {name: rng.choice(values) for name, values in choices.items() if values} | {
            "review": review.pk,
            "external_id": review.external_id,
            "text": review.text,
            "digest": text_digest(review),
            "start": end - dt.timedelta(rng.randrange(1500)),
            "end": end,
            "month": f"{end:%Y-%m}",
        }

    return draw
