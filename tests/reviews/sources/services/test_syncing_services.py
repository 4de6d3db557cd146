"""Takes each connector through the real sync, against its stand-in."""

import multiprocessing
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError
from django.db import connections

from hotelplatform.runs.models import Call
from reviews.models import Review
from reviews.sources.connectors.client import calling
from reviews.sources.connectors.managing import add_source, replace_secret
from reviews.sources.connectors.models import Bookmark, Source
from reviews.sources.connectors.registry import connector_of, connectors
from reviews.sources.connectors.services import paged

pytestmark = pytest.mark.usefixtures("small_pages")
EMPTY_PAGES = {
    "channex": {"data": [], "meta": {"page": 2, "limit": 5, "total": 12}},
    "guesty": {"data": [], "skip": 5, "limit": 5},
    "hostaway": {"status": "success", "result": [], "count": 12, "offset": 5},
}


@pytest.fixture
def twelve(service, days_ago):
    return [service.add(f"Stay {number} was fine.", days_ago(number)) for number in range(12)]


def texts():
    return sorted(Review.objects.values_list("text", flat=True))


def texts_of(reviews):
    return sorted(review.text for review in reviews)


def resumed(service, sync):
    """Sync, and check that it began by asking for the page at which the last one stopped."""
    stopped_at = service.requests[-1].query
    service.requests.clear()
    counts = sync()
    assert service.requests[0].query == stopped_at
    return counts


def test_every_page_is_read_within_the_rules(service, sync, twelve):
    assert sync() == {"created": 12}
    assert texts() == texts_of(twelve)
    assert (service.served, service.refused) == (12, [])


@pytest.mark.parametrize("small_pages", [None])
def test_pages_of_the_full_size_are_allowed(service, sync, kind):
    size = 500 if kind == "hostaway" else 100
    for number in range(size):
        service.add("", score=1 + number % 10)
    assert sync() == {"created": size}
    assert service.refused == []


def test_a_sync_with_nothing_new_reads_only_the_overlap(service, sync, days_ago):
    for number in range(40):
        service.add(f"Stay {number}.", days_ago(200 + number))
    service.add("The latest stay.", days_ago(2))
    sync()
    service.served = 0
    assert sync().keys() == {"unchanged"}
    assert service.served <= 5


def test_an_edit_updates_and_a_new_review_arrives(service, sync, twelve):
    sync()
    service.edit(twelve[7], text="On second thought, it was noisy.", score=4)
    added = service.add("A new guest.")
    counts = sync()
    assert (counts["created"], counts["updated"]) == (1, 1)
    assert texts() == texts_of([*twelve, added])
    edited = Review.objects.get(text=twelve[7].text)
    assert edited.rating / edited.scale == 0.4


def test_a_monthly_pass_finds_changes_from_before_the_overlap(service, sync, twelve, days_ago):
    for number in range(10):
        service.add(f"Old stay {number}.", days_ago(200))
    sync()
    service.add("From a channel that was connected later.", days_ago(900))
    assert "created" not in sync()
    Bookmark.objects.update(read_in_full_at=days_ago(31))
    assert sync()["created"] == 1


@pytest.mark.parametrize("kind", ["guesty", "hostaway"])
def test_a_token_is_kept_until_it_expires(service, sync, twelve):
    for _ in range(6):
        sync()
    assert (service.tokens_issued, service.refused) == (1, [])

    def expire(answer):
        service.expire_tokens()
        return answer()

    service.fail(expire, after=1)
    assert sync() == {"unchanged": 12}
    assert (service.tokens_issued, service.refused) == (2, [service.bad_token_status])


@pytest.mark.parametrize("kind", ["guesty"])
@pytest.mark.django_db(transaction=True)
def test_calls_that_need_a_token_at_once_share_one(service, source):
    def slowly(answer):
        time.sleep(0.3)
        return answer()

    def call(connector):
        with calling(connector):
            connector.test()
        connections.close_all()

    service.fail(slowly, path="/token", method="POST", times=3)
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(call, [connector_of(Source.objects.get()) for _ in range(3)]))
    assert (service.tokens_issued, service.refused) == (1, [])


def test_a_wrong_secret_is_told_and_never_quoted(service, source, sync, twelve):
    replace_secret(source, dict.fromkeys(service.credentials, "mistyped"))
    with pytest.raises(CommandError, match="refused access") as error:
        sync()
    assert "mistyped" not in str(error.value)
    assert len(service.requests) == 1
    replace_secret(source, service.credentials)
    assert sync() == {"created": 12}


@pytest.mark.parametrize("kind", ["guesty"])
def test_being_forbidden_costs_none_of_the_five_tokens(service, sync, twelve):
    service.fail(403, times=6)
    for _ in range(6):
        with pytest.raises(CommandError, match="403"):
            sync()
    assert sync() == {"created": 12}
    assert service.tokens_issued == 1


def test_the_pace_keeps_within_the_rate_limits(service, source, sync, monkeypatch, kind):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(connectors()[kind], "base_url", service.url)
    Source.objects.update(url="")
    service.rate_limits = type(service).rate_limits
    for number in range(85):
        service.add("", score=1 + number % 10)
    assert sync() == {"created": 85}
    assert service.refused == []


@pytest.mark.parametrize("fault", [429, 503, b"<html>Gateway</html>", "empty", "cut off"])
def test_a_passing_fault_is_got_over(service, sync, twelve, clock, kind, fault):
    answer = {"empty": EMPTY_PAGES[kind], "cut off": lambda answer: None}.get(fault, fault)
    service.fail(answer, after=1)
    assert sync() == {"created": 12}
    assert fault != 429 or clock.slept >= 1


@pytest.mark.parametrize(
    "fault", [429, 500, b'{"data": [', {"status": "fail", "result": "No", "data": "No"}, []]
)
def test_a_lasting_fault_is_told_and_the_next_sync_resumes(service, source, sync, twelve, fault):
    service.fail(fault, after=1, times=100)
    with pytest.raises(CommandError, match=source.name):
        sync()
    assert len(texts()) == 5
    service.faults.clear()
    assert resumed(service, sync)["created"] == 7
    assert texts() == texts_of(twelve)


@pytest.mark.parametrize("kind", ["channex", "hostaway"])
@pytest.mark.parametrize("is_total_wrong", [False, True])
def test_a_page_that_is_empty_too_early_loses_nothing(service, sync, twelve, kind, is_total_wrong):
    service.fail(EMPTY_PAGES[kind], after=1, times=4 if is_total_wrong else 2)
    with pytest.raises(CommandError, match="empty page"):
        sync()
    assert resumed(service, sync)["created"] == 7


def test_a_list_that_repeats_itself_ends(service, sync, twelve):
    answers = []
    service.fail(lambda answer: answers.append(answer()) or answers[0], times=100)
    assert sync()["created"] == 5
    assert len(answers) == 2


def test_malformed_records_hold_up_no_others(service, sync, twelve):
    wrong = [None, {}, "?", 7, []]
    for review, value in zip(twelve[:5], wrong, strict=True):
        review.damage = lambda record, value=value: value
    for review, value in zip(twelve[-5:], wrong, strict=True):
        review.damage = lambda record, value=value: dict.fromkeys(record, value)
    assert sync() == {"created": 2, "rejected": 10}
    assert texts() == texts_of(twelve[5:7])


@pytest.mark.django_db(transaction=True)
def test_a_killed_sync_resumes_where_it_was(service, sync, twelve, days_ago):
    service.token_delay = 0  # The worker sleeps on its own copy of the clock.
    worker = multiprocessing.get_context("fork").Process(target=sync)
    service.fail(lambda answer: os.kill(worker.pid, signal.SIGKILL), after=2)
    connections.close_all()
    worker.start()
    worker.join(30)
    assert (worker.exitcode, len(texts())) == (-signal.SIGKILL, 10)
    Call.objects.update(heartbeat=days_ago(1))  # Its lease runs out.
    assert resumed(service, sync)["created"] == 2
    assert texts() == texts_of(twelve)


def test_a_hidden_review_arrives_once_revealed_however_late(service, sync, twelve, days_ago):
    recent = service.add("Revealed soon.", days_ago(1), is_hidden=True)
    old = service.add("Revealed late.", days_ago(400), is_hidden=True)
    for number in range(10):
        service.add(f"Old stay {number}.", days_ago(200))
    assert sync() == {"created": 22}
    assert "created" not in sync()
    service.edit(recent, is_hidden=False)
    service.edit(old, is_hidden=False, updated_at=old.at)
    assert sync()["created"] == 2
    assert {recent.text, old.text} <= set(texts())
    assert Bookmark.objects.get().waiting == []


def test_hidden_reviews_take_turns_and_one_that_is_gone_is_forgotten(
    service, sync, days_ago, monkeypatch
):
    monkeypatch.setattr(paged, "RECHECKS", 1)
    hidden = [service.add(f"Hidden {n}.", days_ago(400), is_hidden=True) for n in range(4)]
    for number in range(10):
        service.add(f"Old stay {number}.", days_ago(200))
    sync()
    gone, failing, revealed, _ = hidden
    del service.reviews[gone.number]
    service.fail(500, path=f"/{service.review_id(failing)}", times=100)
    service.edit(revealed, is_hidden=False, updated_at=revealed.at)
    assert sum(sync().get("created", 0) for _ in hidden) == 1
    assert len(Bookmark.objects.get().waiting) == 2


def test_properties_are_listed_and_become_hotels(service, source, sync):
    service.properties = {number: f"House {number}" for number in range(1, 8)}
    service.add("Fine.", property=7)
    sync()
    assert sorted(source.properties.values_list("name", flat=True)) == [
        *service.properties.values()
    ]
    assert Review.objects.get().hotel.name == "House 7"


@pytest.mark.parametrize("status", [403, 404])
def test_reviews_arrive_though_properties_cannot_be_listed(service, sync, twelve, status):
    for path in ("/properties", "/listings"):
        service.fail(status, path=path, times=100)
    assert sync() == {"created": 12}


@pytest.mark.parametrize("address", ["{origin}", "{origin}/", "{url}/"])
def test_the_address_may_leave_out_the_version(rival, service, lines, address):
    service.add("Fine.")
    url = address.format(origin=service.origin, url=service.url)
    add_source(rival, service.kind, service.credentials, url=url, by_name=True)
    assert lines("sync", "--json")[0]["created"] == 1
