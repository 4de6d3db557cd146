"""Errors, retries and limits, which every route shares."""

import datetime as dt
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import OperationalError, connection
from django.db.models import F
from django.test import RequestFactory

from hotelplatform.accounts.models import ApiKey
from hotelplatform.api import idempotency, rates
from hotelplatform.api.models import Answer
from hotelplatform.wsgi import application
from reviews.models import Review
from reviews.sources.partner_api import reviews as routes


def in_thread(function):
    def closing(*arguments):
        try:
            return function(*arguments)
        finally:
            connection.close()

    return closing


def test_an_error_points_to_each_field(api, inn):
    response = api.post("reviews/", {"hotel": inn, "date": "soon", "scale": 1})
    assert response["Content-Type"] == "application/problem+json"
    problem = response.json()
    assert (problem["type"], problem["title"], problem["code"]) == (
        "about:blank",
        "Bad Request",
        "invalid",
    )
    assert [(e["pointer"], e["code"]) for e in problem["errors"]] == [
        ("/scale", "min_value"),
        ("/date", "invalid"),
    ]


@pytest.mark.parametrize(
    ("path", "body", "pointer"),
    [
        ("reviews/", {"a/b~": 1}, "/a~1b~0"),
        ("reviews/", {"\ud83d": 1}, "/?"),
        ("reviews/", [], ""),
        ("reviews/", "null", ""),
        ("reviews/", {"text": "Whose?"}, "/hotel"),
        ("reviews/", {"hotel": 2**63, "text": "A"}, "/hotel"),
        ("reviews/", {"hotel": 1, "external_id": 8.88087e17, "text": "A"}, "/external_id"),
        ("reviews/", '{"hotel": 1, "rating": 1e999, "scale": 5}', "/rating"),
        ("reviews/", {"hotel": 1, "text": "A", "source": "\u0958" * 150}, "/source"),
        ("analyze/", {"texts": ["a", None]}, "/texts/1"),
        ("analyze/", {"texts": ["a"] * 101}, "/texts"),
        ("analyze/", {"texts": ["a" * 50_000] * 5}, "/texts"),
        ("analyze/", {"texts": [], "offset_unit": "\ud83d"}, "/offset_unit"),
        ("reviews/batch/", {"reviews": [{}] * 1001}, "/reviews"),
        ("webhooks/", {"url": "ftp://example.com"}, "/url"),
    ],
)
def test_pointers(api, path, body, pointer):
    assert [error["pointer"] for error in api.post(path, body).json()["errors"]] == [pointer]


@pytest.mark.parametrize(
    "query",
    ["hotl=1", "limit=0", "hotel=1&hotel=2", "cursor=cD14", "cursor=%00", "ids="],
)
def test_a_bad_query_names_its_parameter(api, query):
    [error] = api.get(f"reviews/?{query}").json()["errors"]
    assert error["parameter"] == query.partition("=")[0]


def test_odd_requests_get_a_problem_too(api, monkeypatch):
    def check(response, status, code):
        assert (response.status_code, response.json()["code"]) == (status, code)

    for body in ("[" * 100_000, "[" * 9 + "]" * 9, "{", b"\xff\xfe\x00", "NaN", "9" * 5000):
        check(api.post("reviews/", body), 400, "parse_error")
    check(api.post("reviews/", " " * 1_000_001), 413, "too_large")
    check(api.post("reviews/batch/", " " * 10_000_001), 413, "too_large")
    check(api.post("imports/", "x", CONTENT_LENGTH=str(10**9)), 413, "too_large")
    check(api.post("reviews/", "a=b", "text/plain"), 415, "unsupported_media_type")
    check(api.generic("POST", "reviews/", HTTP_TRANSFER_ENCODING="chunked"), 411, "length_required")
    check(api.put("reviews/"), 405, "method_not_allowed")
    check(api.get("nothing/"), 404, "not_found")
    check(api.get(f"hotels/{10**30}/sentiment/"), 404, "not_found")
    assert api.post("reviews", {}).status_code == 308
    assert "valid" in api.get("reviews/?limit=x", headers={"Accept-Language": "zh-CN"}).text

    def fail(error):
        def raising(*arguments):
            raise error

        monkeypatch.setattr(routes, "reviews_with_scores", raising)
        return api.get("reviews/")

    api.raise_request_exception = False
    check(fail(OperationalError()), 503, "unavailable")
    check(fail(ZeroDivisionError()), 500, "server_error")


def test_a_repeat_is_replayed_and_another_body_refused(org, api, inn, client_for):
    body = {"hotel": inn, "text": "Lovely"}
    first = api.post("reviews/", body, once="a")
    again = api.post("reviews/", json.dumps(dict(reversed(body.items())), indent=2), once="a")
    assert (again.status_code, again.content) == (201, first.content)
    assert api.post("reviews/", body | {"text": "Other"}, once="a").status_code == 422
    assert api.post("hotels/", body, once="a").status_code == 422
    assert Review.objects.count() == 1
    client_for(org).post("reviews/", body, once="a")
    Answer.objects.update(started_at=F("started_at") - dt.timedelta(hours=25))
    api.post("reviews/", body, once="a")
    assert Review.objects.count() == 3
    for token in ("", "é", "a" * 256):
        assert api.post("reviews/", body, once=token).json()["code"] == "bad_idempotency_key"


def test_a_refused_request_does_not_use_up_its_key(api, inn):
    assert api.post("reviews/", {"hotel": inn}, once="a").status_code == 400
    assert api.post("reviews/", {"hotel": inn, "text": "Now"}, once="a").status_code == 201


def test_a_deleted_review_is_not_replayed_or_added_again(api, inn):
    body = {"hotel": inn, "text": "Secret"}
    api.delete(f"reviews/{api.post('reviews/', body, once='a').json()['id']}/")
    assert api.post("reviews/", body, once="a").status_code == 410
    assert "Secret" not in str(Answer.objects.values().get())
    assert not Review.objects.exists()


@pytest.mark.parametrize("is_overtaken", [False, True])
def test_a_request_in_flight(transactional_db, api, inn, monkeypatch, is_overtaken):
    """A retry gets a 409; or, much later, takes over, and then the first must write nothing."""
    arrived, resume, once = threading.Event(), threading.Event(), routes.ReviewList.once

    def slow(*arguments, **options):
        if not arrived.is_set():
            arrived.set()
            resume.wait(60)
        return once(*arguments, **options)

    def post():
        return api.post("reviews/", {"hotel": inn, "text": "Lovely"}, once="a").status_code

    monkeypatch.setattr(routes.ReviewList, "once", slow)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(in_thread(post))
        arrived.wait(60)
        if is_overtaken:
            Answer.objects.update(started_at=F("started_at") - 2 * idempotency.PATIENCE)
        second = post()
        resume.set()
    assert (first.result(), second) == ((409, 201) if is_overtaken else (201, 409))
    assert (post(), Review.objects.count()) == (201, 1)


@pytest.fixture
def clock(monkeypatch, settings):
    settings.API_RATE = 20

    class Clock:
        now = 6000 + 45
        time = staticmethod(lambda: Clock.now)

    monkeypatch.setattr(rates, "time", Clock)
    return Clock


def test_the_rate_limit_is_exact_across_threads(transactional_db, org, api, client_for, clock):
    with ThreadPoolExecutor(8) as pool:
        responses = list(pool.map(in_thread(lambda _: api.get("key/")), range(40)))
    left = sorted(response["RateLimit"] for response in responses if response.status_code == 200)
    assert left == sorted(f'"key";r={number};t=15' for number in range(20))
    refused = api.get("key/")
    assert (refused.status_code, refused["Retry-After"]) == (429, "15")
    assert refused["RateLimit-Policy"] == '"key";q=20;w=60'
    assert client_for(org).get("key/").status_code == 200
    clock.now += 15
    assert api.get("key/")["RateLimit"] == '"key";r=19;t=60'
    assert not ApiKey.objects.filter(used_at=None).exists()


def test_each_analysed_text_counts(api, clock):
    assert api.post("analyze/", {"texts": ["a"] * 15})["RateLimit"] == '"key";r=5;t=15'
    assert api.post("analyze/", {"texts": ["a"] * 6}).status_code == 429


def test_blank_filters_a_large_limit_and_an_odd_charset_pass(transactional_db, api, inn):
    assert api.get("reviews/?hotel=&sentiment=&cursor=&limit=5000").status_code == 200
    [one] = api.post("reviews/batch/", '{"reviews": [{"rating": 1e999}]}').json()["results"]
    assert one["outcome"] == "rejected"
    environ = RequestFactory().get("/healthz?a=%41").environ
    statuses = []
    application(
        environ | {"CONTENT_TYPE": "a/b; charset=hex"}, lambda status, _: statuses.append(status)
    )
    assert statuses == ["200 OK"]
