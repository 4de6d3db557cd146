"""Checks what is stored of each service's records, and what never is."""

import datetime as dt
import io

import pytest
from django.core.management import call_command

from reviews.models import Review
from reviews.storing.erasing import erase_review
from tests.stand_ins.server import GUEST_NAME, PRIVATE_FEEDBACK

AT = dt.datetime(2025, 3, 9, 23, 40, 5, tzinfo=dt.UTC)
PARTS = {"clean": 7.5, "staff": 10, "location": 5, "value": 2.5}
BOOKING = {"site": "Booking.com", "title": "Mixed", "disliked": "Thin walls.", "parts": PARTS}
EXTRANET = (
    "Review date,Reservation number,Review title,Positive review,Negative review,Review score\n"
    "2025-03-09 23:40:05,4000000001,Mixed,Good breakfast.,Thin walls.,8\n"
)
channex, guesty, hostaway = (
    pytest.mark.parametrize("kind", [kind]) for kind in ("channex", "guesty", "hostaway")
)


def everything_stored():
    out = io.StringIO()
    call_command("dumpdata", "--all", "reviews", "connectors", "events", "runs", stdout=out)
    return out.getvalue()


def with_attributes(**changes):
    return lambda record: record | {"attributes": record["attributes"] | changes}


def test_an_airbnb_review_keeps_its_public_part_only(service, sync, kind):
    parts = {"cleanliness": 6, "checkin": 10, "accuracy": 8}
    service.add("A bright flat.", AT, parts=parts, reply="Thank you!")
    service.add("A tidy guest.", AT, is_by_host=True)
    assert sync() == {"created": 1}
    review = Review.objects.get()
    scale = 5 if kind == "guesty" else 10
    assert (review.source, review.text, review.reply) == ("Airbnb", "A bright flat.", "Thank you!")
    assert (review.rating, review.scale) == (0.8 * scale, scale)
    assert review.sub_ratings == {"cleanliness": 0.6 * scale, "check_in": scale}
    assert (review.received_at, review.date) == (AT, AT.date())
    assert review.stay_date == (dt.date(2025, 3, 5) if kind == "hostaway" else None)
    stored = everything_stored()
    assert "A bright flat." in stored
    for words in (PRIVATE_FEEDBACK, *GUEST_NAME.split(), "A tidy guest."):
        assert words not in stored


def test_a_booking_review_has_its_halves_where_the_service_does(service, sync, kind):
    service.add("Good breakfast.", AT, **BOOKING)
    sync()
    review = Review.objects.get()
    assert review.full_text == "Mixed\nGood breakfast.\nThin walls."
    assert review.disliked == ("Thin walls." if kind == "guesty" else "")
    assert (review.source, review.rating, review.scale) == ("Booking.com", 8, 10)
    assert review.sub_ratings == {"cleanliness": 7.5, "service": 10, "location": 5, "value": 2.5}


def test_a_score_alone_is_a_review(service, sync):
    service.add("", site="Booking.com", score=9)
    sync()
    assert list(Review.objects.values_list("text", "rating")) == [("", 9)]


@pytest.mark.parametrize("order", ["file first", "sync first", "deleted"])
def test_a_review_that_also_came_by_file_counts_once(service, sync, lines, file, days_ago, order):
    def import_file():
        lines("import_reviews", file(EXTRANET), "--org=rival", "--hotel=Harbour House", "--json")

    review = service.add("Good breakfast.", AT, **BOOKING)
    review.updated_at = days_ago(0)
    if order == "sync first":
        sync()
    import_file()
    if order == "deleted":
        erase_review(Review.objects.get())
    assert sync().keys() <= {"updated", "unchanged", "rejected"}
    import_file()
    assert "updated" not in sync()
    expected = [] if order == "deleted" else ["Mixed\nGood breakfast.\nThin walls."]
    assert [review.full_text for review in Review.objects.all()] == expected


@channex
@pytest.mark.parametrize("raw", [None, {}, {"private_feedback": PRIVATE_FEEDBACK}, "text"])
def test_airbnb_words_are_left_out_unless_the_public_part_comes_apart(service, sync, raw):
    service.add("A bright flat.", damage=with_attributes(raw_content=raw))
    sync()
    assert list(Review.objects.values_list("text", "rating")) == [("", 8)]


@channex
@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("A bright flat.\nNear the sea.", "A bright flat.\nNear the sea."),
        ("Public review:\r\nA bright flat.", "A bright flat."),
        (f"Public review:\r\nFine.\r\n\r\nPrivate feedback:\r\n{PRIVATE_FEEDBACK}", "Fine."),
        (f"Fine. Private Feedback: {PRIVATE_FEEDBACK}\nMore.", "Fine."),
        (f"Private feedback:\r\n{PRIVATE_FEEDBACK}", ""),
    ],
)
def test_an_airbnb_review_in_the_documented_shape_keeps_its_public_words(
    service, sync, content, text
):
    def documented(record):
        del record["attributes"]["raw_content"]
        return with_attributes(content=content)(record)

    service.add("A bright flat.", damage=documented)
    sync()
    assert Review.objects.get().text == text


@channex
def test_a_reply_whose_words_the_service_lacks_keeps_those_of_a_file(service, sync):
    service.add("Fine.", damage=with_attributes(is_replied=True))
    sync()
    Review.objects.update(reply="Thank you!")
    assert sync() == {"unchanged": 1}
    assert Review.objects.get().reply == "Thank you!"


@channex
def test_booking_halves_are_taken_from_the_raw_content(service, sync):
    raw = {"headline": "Mixed", "positive": "Good breakfast.", "negative": None}
    service.add("Joined.", site="Booking.com", damage=with_attributes(raw_content=raw))
    sync()
    fields = Review.objects.values_list("title", "text", "liked", "disliked")
    assert list(fields) == [("Mixed", "", "Good breakfast.", "")]


@channex
@pytest.mark.parametrize("text", ["Thank you!", None])
def test_the_hosts_review_of_the_guest_is_no_reply(service, sync, text):
    reply = {"reply": text, "guest_review": {"public_review": "A tidy guest."}}
    service.add("Fine.", damage=with_attributes(reply=reply, is_replied=True))
    sync()
    assert Review.objects.get().reply == (text or "")
    assert "A tidy guest." not in everything_stored()


@guesty
@pytest.mark.parametrize(("site", "rating", "scale"), [("Vrbo", 4, 5), ("Our website", 8, 10)])
def test_other_channels_are_read(service, sync, site, rating, scale):
    service.add("A quiet cabin.", AT, site=site, title="Restful")
    sync()
    fields = Review.objects.values_list("source", "title", "text", "rating", "scale", "received_at")
    assert list(fields) == [(site, "Restful", "A quiet cabin.", rating, scale, AT)]
    assert GUEST_NAME.split()[0] not in everything_stored()


@guesty
@pytest.mark.parametrize(
    ("statuses", "on_site", "expected"),
    [
        (["PENDING"], None, "Reply 0"),
        (["FAILED"], None, ""),
        (["NOT_FOUND"], None, ""),
        (["COMPLETED", "FAILED"], None, "Reply 0"),
        (["FAILED", "COMPLETED"], None, "Reply 1"),
        (["FAILED"], {"text": "From the extranet."}, "From the extranet."),
    ],
)
def test_the_reply_that_stands_is_stored(service, sync, statuses, on_site, expected):
    replies = [
        {"status": status, "reviewReply": f"Reply {n}", "replyAt": f"2025-03-1{n}T08:00:00.000Z"}
        for n, status in enumerate(statuses)
    ]

    def with_replies(record):
        raw = record["rawReview"] | {"reply": on_site}
        return record | {"reviewReplies": replies[::-1], "rawReview": raw}

    service.add("Fine.", AT, site="Booking.com", damage=with_replies)
    sync()
    assert Review.objects.get().reply == expected


@hostaway
def test_a_review_with_no_time_is_dated_by_the_departure(service, sync):
    service.add("Fine.", AT, site="Expedia", damage=lambda record: record | {"submittedAt": None})
    sync()
    assert list(Review.objects.values_list("source", "date")) == [("Expedia", dt.date(2025, 3, 8))]


@hostaway
def test_a_hosts_review_is_left_out_even_if_the_filter_is_ignored(service, sync):
    service.add("A tidy guest.", damage=lambda record: record | {"type": "host-to-guest"})
    assert sync() == {}
