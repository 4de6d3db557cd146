import datetime as dt
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

from django.db import connection, transaction
from django.db.models import F

from hotelplatform.events import feed
from hotelplatform.events.models import Event
from hotelplatform.registry.services import register
from reviews.models import Review
from reviews.results.active_models import activate, roll_back


def read(api, after=None, **query):
    """All events after a cursor, and the new cursor."""
    page = api.get("events/", query | ({} if after is None else {"after": after})).json()
    events = page["results"]
    while page["next"]:
        page = api.get(page["next"]).json()
        events += page["results"]
    return events, page["cursor"]


def test_the_feed_tells_a_reviews_life(api, inn, drain):
    body = {"hotel": inn, "external_id": "a", "text": "We found bedbugs in the bed."}
    review = api.post("reviews/", body).json()["id"]
    drain()
    events, cursor = read(api, limit=2)
    assert [(event["id"], event["type"], event["data"].get("reviews")) for event in events] == [
        (1, "reviews.changed", [review]),
        (2, "reviews.scored", [review]),
        (3, "alert.raised", [review]),
        (4, "run.finished", None),
    ]
    assert (
        events[1]["data"]["model_version"] == api.get(f"reviews/{review}/").json()["model_version"]
    )
    assert api.get(f"alerts/{events[2]['data']['alert']}/").json()["review"] == review
    api.post("reviews/", body)
    assert read(api, cursor) == ([], cursor)
    api.delete(f"hotels/{inn}/")
    assert [event["type"] for event in read(api, cursor)[0]] == ["reviews.deleted", "hotel.deleted"]
    assert [event["id"] for event in read(api, type="alert.raised", limit=1)[0]] == [3]


def test_an_import_and_its_undoing_are_told(api, import_reviews, run):
    import_reviews("hotel,rating,text\nA,5/5,\nB,4/5,Good\nA,3/5,\n")
    ids = sorted(Review.objects.values_list("pk", flat=True))
    run("undo_import", Review.objects.first().last_import_id, "--org=acme")
    for kind in ("reviews.changed", "reviews.deleted"):
        assert (
            sorted(pk for event in read(api, type=kind)[0] for pk in event["data"]["reviews"])
            == ids
        )
    assert len(read(api, type="hotel.deleted")[0]) == 2


def test_a_slow_or_failed_transaction_leaves_no_gap(transactional_db, org, api):
    emitted, resume = threading.Event(), threading.Event()

    def write(name):
        with suppress(ZeroDivisionError), transaction.atomic():
            feed.emit(org, "run.finished", [{"kind": name}])
            if name == "slow":
                emitted.set()
                resume.wait(60)
            if name == "failed":
                raise ZeroDivisionError
        connection.close()

    with ThreadPoolExecutor() as pool:
        pool.submit(write, "slow")
        emitted.wait(60)
        # Were these to commit now, a reader would take their cursor and never see the slow one.
        wait([pool.submit(write, name) for name in ("failed", "quick")], timeout=0.5)
        early, cursor = list(Event.objects.all()), feed.extent_of(org)[1]
        resume.set()
    assert early == []
    events = read(api, cursor)[0]
    assert [(event["id"], event["data"]["kind"]) for event in events] == [(1, "slow"), (2, "quick")]


def test_a_cursor_that_the_feed_no_longer_reaches_is_refused(org, api):
    feed.emit(org, "run.finished", [{}] * 3)
    Event.objects.filter(number=2).update(created_at=F("created_at") - dt.timedelta(days=31))
    feed.delete_old_events()
    assert [api.get(f"events/?after={n}").status_code for n in range(5)] == [
        410,
        410,
        200,
        200,
        410,
    ]
    assert [event["id"] for event in read(api)[0]] == [3]
    Event.objects.all().delete()
    assert (api.get("events/?after=2").status_code, read(api)) == (410, ([], 3))


def test_a_limited_key_hears_of_its_hotels_end_and_of_a_new_model(org, api, inn, client_for):
    limited = client_for(org, hotels=[inn])
    api.post("reviews/", {"hotel": inn, "text": "Fine"})
    activate(org, register(org, "sentiment", "1", b"", {}), ["en"])
    roll_back(org)
    api.delete(f"hotels/{inn}/")
    assert [event["type"] for event in read(limited)[0]] == [
        *("reviews.changed", "model.activated", "model.activated"),
        *("reviews.deleted", "hotel.deleted"),
    ]
