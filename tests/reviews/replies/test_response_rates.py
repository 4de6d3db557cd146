import datetime as dt
from dataclasses import replace

import pytest
from django.utils import timezone

from hotelplatform.hotels.models import Hotel
from mlcore.statistics.intervals import Share
from reviews.models import Reply, Review
from reviews.replies.rates import last_days, pooled_rates, recent_rates, response_rates
from reviews.replies.services import record_reply
from reviews.results.filters import Period
from tests.figures import add, days_ago


def at(text):
    return dt.datetime.fromisoformat(f"2024-06-{text}Z")


@pytest.fixture
def hotels(org):
    def own(review, state, replied_at=None):
        Reply.objects.create(organisation=org, review=review, state=state, replied_at=replied_at)

    waiting = add(org, "Inn", 4, source="Agoda")
    own(waiting[0], "recorded")
    own(waiting[1], "rejected")
    own(waiting[2], "pending", at("17T23:00"))  # 2 days
    add(org, "Inn", source="agoda", reply="Thanks")
    [both] = add(org, "Inn", source="Google", received_at=at("15T08:00"), replied_at=at("20T09:00"))
    own(both, "published", at("15T14:00"))  # 6 hours
    add(org, "Inn", source="Google", received_at=at("15T22:00"), replied_at=at("16T00:00"))  # 1 day
    add(org, "Lodge", reply="Thanks", replied_at=at("01T00:00"))
    add(org, "Lodge", reply="Thanks", replied_at=at("20T00:00"), date_is_month=True)
    add(org, "Inn", 5, text="", language="", rating=4)
    add(org, "Inn", 5, "2023-01-01")
    add(org, "Inn", 5, expires_at=timezone.now() + dt.timedelta(days=9))
    return dict(Hotel.objects.values_list("name", "pk"))


def test_rates_and_medians_by_hotel_and_source(hotels):
    def figures(rate):
        return rate.answered, rate.reviews, len(rate.waits), rate.median_wait

    rates = response_rates(hotels.values(), Period(dt.date(2024, 1, 1)))
    assert figures(rates.overall) == (7, 9, 3, dt.timedelta(days=1))
    assert figures(rates.by_hotel[hotels["Lodge"]]) == (2, 2, 0, None)
    assert [(source, *figures(rate)) for source, rate in rates.sources] == [
        ("Agoda", 3, 5, 1, dt.timedelta(days=2)),
        ("", 2, 2, 0, None),
        ("Google", 2, 2, 2, dt.timedelta(hours=15)),
    ]


def test_the_api_and_the_command_agree(org, hotels, partner, lines):
    given = partner(org).get(f"/api/v1/hotels/{hotels['Inn']}/responses/?start=2024-01-01").json()
    assert given["overall"] == {
        **{"reviews": 7, "answered": 5, "rate": 5 / 7, "timed": 3, "median_hours": 24.0}
    }
    assert (
        lines("response_rates", "--org=acme", "--start=2024-01-01")[0] == {"hotel": "Inn"} | given
    )


def test_the_page_counts_own_hotels_recent_reviews(org, browser):
    add(org, "Inn", 1, days_ago(5), replied_at=timezone.now() - dt.timedelta(days=2))
    add(org, "Inn", 3, days_ago(5))
    add(org, "Inn", 4, days_ago(200))
    add(org, "Rival", 9, days_ago(5))
    Hotel.objects.filter(name="Rival").update(is_competitor=True)
    page = browser.get("/inbox/response-rate/").text
    assert "You answered 25% of the reviews from the last 90 days." in page
    assert "within 3 days" in page
    assert "1 of 8" in browser.get("/inbox/response-rate/?days=365").text


def test_a_partner_gives_times_and_links(org, partner):
    hotel, api = add(org, "Inn")[0].hotel_id, partner(org)

    def post(**fields):
        body = {"hotel": hotel, "external_id": "a", "text": "Fine", **fields}
        return api.post("/api/v1/reviews/", body, content_type="application/json")

    assert post(url="javascript:alert(1)").status_code == 400
    times = {"received_at": "2024-06-15T08:00Z", "replied_at": "2024-06-15T12:00+02:00"}
    stored = post(url="https://example.com/1", reply="Thanks", **times).json()
    assert (stored["date"], stored["url"]) == ("2024-06-15", "https://example.com/1")
    assert response_rates([hotel], Period()).overall.waits.tolist() == [2 * 3600]
    assert post(reply=None).json()["reply_state"] == "unanswered"
    assert Review.objects.get(external_id="a").url == "https://example.com/1"


def test_a_hotels_page_shows_its_own_recent_rate(org, login):
    [review] = add(org, "Inn", 1, days_ago(5), source="Agoda", reply="Thanks")
    add(org, "Inn", 3, days_ago(5), source="Agoda")
    add(org, "Inn", 9, days_ago(200))
    add(org, "Lodge", 9, days_ago(5))
    browser, address = login(org, "viewer"), f"/hotels/{review.hotel_id}/"
    assert "You answered 25% of the reviews from the last 90 days." in browser.get(address).text
    Hotel.objects.update(is_competitor=True)
    assert "You answered" not in browser.get(address).text


def test_the_cached_rates_equal_those_counted_afresh_and_follow_a_reply(org, monkeypatch):
    monkeypatch.setattr("reviews.replies.tallies.BLOCK", 2)

    def figures(rates):
        each = [rates.overall, *rates.by_hotel.values(), *(rate for _, rate in rates.sources)]
        return [(rate.answered, rate.reviews, rate.median_wait) for rate in each]

    for age in (0, 30, 31, 365, 366):
        add(org, "Inn", 2, days_ago(age), source="Agoda", replied_at=timezone.now())
        add(org, f"Lodge {age % 2}", 2, days_ago(age))
    ids = list(Hotel.objects.values_list("pk", flat=True))
    for days in (30, 365):
        assert figures(recent_rates(org, ids, days)) == figures(
            response_rates(ids, last_days(days))
        )
        afresh = replace(response_rates(ids, last_days(days)), by_hotel={})
        assert figures(pooled_rates(org, Hotel.objects.all(), days)) == figures(afresh)
    [waiting] = add(org, "Inn", 1, days_ago(1))
    assert pooled_rates(org, Hotel.objects.all(), 30).overall.share == Share(4, 9)
    record_reply(waiting, "Thanks", None)
    assert pooled_rates(org, Hotel.objects.all(), 30).overall.share == Share(5, 9)
