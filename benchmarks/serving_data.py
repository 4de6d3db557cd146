"""Fills a database for serving.py: the 64,000 Ctrip reviews, copied to as many hotels as needed.

Only a sample is scored. Every other review borrows the score of a shorter one with its rating. The
dates are moved to end today, and half of the reviews have a reply. Every second hotel has had its
reviews since their dates and handled none, so the inbox holds a large backlog.
"""

import bisect
import datetime as dt
import io
from collections import defaultdict

from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Count, Max
from django.utils import timezone

from hotelplatform.accounts.models import Member
from hotelplatform.common.bulk import update_rows
from hotelplatform.hotels.models import Hotel
from hotelplatform.hotels.services import mark_changed
from listings.models import Market
from reviews.actions.services import open_action
from reviews.changes import relist
from reviews.models import KeywordTopic, ListEntry, Review, Score
from reviews.results.active_models import active_models_of
from reviews.results.queries import basis_of
from reviews.scoring.chunks import score_reviews
from reviews.sources.connectors.models import Source
from reviews.storing.erasing import delete_reviews

SCORED = 1500
MARKET, OFFERS = "mornington", 5


def fill_originals(data):
    quiet = {"stdout": io.StringIO()}
    call_command("create_org", "bench", **quiet)
    call_command("add_member", "bench", "--org=bench", "--role=owner", **quiet)
    call_command("import_reviews", str(data / "reviews/ctrip.csv.gz"), "--org=bench", **quiet)
    organisation = Member.objects.get().organisation
    for name, words in (("Breakfast", ["早餐", "早饭"]), ("Mosquitoes", ["蚊子"])):
        KeywordTopic.objects.create(
            organisation=organisation, name=name, aspect="food", keywords=words
        )
    readable = Review.objects.exclude(language="").order_by("fingerprint")
    results = score_reviews(organisation, list(readable.values_list("pk", flat=True)[:SCORED]))
    with transaction.atomic():
        results.store()
        _lend_scores(readable)
        _move_dates()
        relist(organisation, list(Review.objects.values_list("pk", flat=True)))
    for hotel in Hotel.objects.order_by("pk")[:50]:
        open_action(hotel, {"problem": "wifi", "due_on": timezone.localdate()})
    Source.objects.create(organisation=organisation, kind="channex", name="Idle", is_paused=True)


def add_market(data):
    """Import two snapshots of a market, train on it, and claim a few of its listings."""
    common, quiet = ("--org=bench", f"--market={MARKET}"), {"stdout": io.StringIO()}
    for year in (2022, 2023):
        file = data / f"listings/{MARKET}-{year}.csv.gz"
        call_command("import_listings", str(file), *common, f"--date={year}-09-01", **quiet)
    call_command("train_offers", *common, **quiet)
    listings = Market.objects.get().snapshot.order_by("pk").values_list("external_id", flat=True)
    hotel = Hotel.objects.order_by("pk").first()
    for external_id in listings[:OFFERS]:
        call_command("claim_listing", external_id, *common, f"--hotel={hotel.name}", **quiet)


def _lend_scores(reviews):
    lenders, loans = defaultdict(list), defaultdict(list)
    for pk, rating, text in Score.objects.values_list("pk", "review__rating", "review__text"):
        lenders[round(rating or 5)].append((len(text), pk))
    for rated in lenders.values():
        rated.sort()
    for pk, rating, text in reviews.filter(scores=None).values_list("pk", "rating", "text"):
        rated = lenders[round(rating or 5)] or lenders[1]
        shorter = max(bisect.bisect(rated, (len(text) + 1,)), 1)
        loans[rated[max(shorter - 1 - pk % 20, 0)][1]].append(pk)
    for score, borrowers in loans.items():
        _copy_rows(
            Score,
            {"review_id": "new.id"},
            f", reviews_review new WHERE old.id = {score} "
            f"AND new.id IN ({', '.join(map(str, borrowers))})",
        )


def _move_dates():
    later = timezone.localdate() - Review.objects.aggregate(last=Max("date"))["last"]
    adapt, rows = connection.ops.adapt_datetimefield_value, []
    dated = Review.objects.exclude(date=None)
    for pk, hotel, date in dated.values_list("pk", "hotel", "date"):
        written = dt.datetime.combine(date + later, dt.time(0), dt.UTC)
        arrived = written if hotel % 2 else timezone.now()
        replied = written + dt.timedelta(hours=1 + pk % 97) if pk % 2 else None
        reply = "Thank you for staying with us." if replied else ""
        rows.append((str(date + later), adapt(arrived), adapt(replied), reply, pk))
    update_rows("reviews_review", ["date", "created_at", "replied_at", "reply"], rows)


def remove_posted():
    """Delete the reviews that the last run posted, whose ids further copies would need."""
    organisation = Member.objects.get().organisation
    posted = Review.objects.filter(hotel=gather_large_hotel(), source="benchmark")
    with transaction.atomic():
        organisation.lock()
        delete_reviews(organisation, list(posted.values_list("pk", flat=True)))


def adopt_scores():
    """Pass a kept database's scores off as the current model's, which would replace them all."""
    models = active_models_of(Member.objects.get().organisation)
    current = {"model_version": models.bundled, "basis": basis_of(models)}
    return Score.objects.exclude(**current).update(**current)


def copy_hotels(size):
    """Add copies of the original hotels, with their reviews, until there are about `size`."""
    originals = Hotel.objects.exclude(name__contains=" #")
    hotels = originals.aggregate(pk=Max("pk"))["pk"]
    theirs = Review.objects.filter(hotel__in=originals)
    reviews, copies = theirs.aggregate(pk=Max("pk"))["pk"], round(size / theirs.count())
    missing = range(Hotel.objects.count() // originals.count(), copies)
    for copy in missing:
        with transaction.atomic():
            _copy_rows(
                Hotel,
                {"id": f"old.id + {copy * hotels}", "name": f"old.name || ' #{copy}'"},
                f"WHERE old.id <= {hotels}",
            )
            _copy_rows(
                Review,
                {
                    "id": f"old.id + {copy * reviews}",
                    "hotel_id": f"old.hotel_id + {copy * hotels}",
                    "identity": f"'{copy:03}' || substr(old.identity, 4)",
                },
                f"WHERE old.id <= {reviews} ORDER BY old.id",
            )
            _copy_rows(
                Score,
                {"review_id": f"old.review_id + {copy * reviews}"},
                f"WHERE old.review_id <= {reviews} ORDER BY old.review_id",
            )
            _copy_rows(
                ListEntry,
                {
                    "review_id": f"old.review_id + {copy * reviews}",
                    "hotel_id": f"old.hotel_id + {copy * hotels}",
                },
                f"WHERE old.review_id <= {reviews}",
            )
    with connection.cursor() as cursor:  # Postgres must learn of the ids that the copies took.
        for statement in connection.ops.sequence_reset_sql(no_style(), [Hotel, Review]):
            cursor.execute(statement)
    return len(missing)


@transaction.atomic
def gather_large_hotel():
    """Give one copy of the largest hotel the reviews of three others, and return it."""
    originals = Hotel.objects.exclude(name__contains=" #")
    largest = originals.annotate(size=Count("review")).latest("size")
    copies = list(Hotel.objects.filter(name__startswith=f"{largest.name} #").order_by("pk")[:4])
    if ids := list(Review.objects.filter(hotel__in=copies[1:]).values_list("pk", flat=True)):
        Review.objects.filter(pk__in=ids).update(hotel=copies[0])
        relist(largest.organisation, ids)
        mark_changed(hotel.pk for hotel in copies)
    return copies[0] if copies else largest


def _copy_rows(model, columns, rest):
    """Insert the model's rows again, with other values in some columns."""
    table = model._meta.db_table
    kept = [field.column for field in model._meta.concrete_fields if not field.primary_key]
    values = {name: f"old.{name}" for name in kept} | columns
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({', '.join(values)}) "
            f"SELECT {', '.join(values.values())} FROM {table} old {rest}"
        )
