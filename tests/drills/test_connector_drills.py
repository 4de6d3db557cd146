"""Faults in the middle of calls to a review service, which a stand-in on loopback plays."""

import json
import subprocess
import threading
import time
from functools import partial

import pytest

from tests.drills.conftest import REVIEWS
from tests.drills.servers import until
from tests.stand_ins.channex import Channex

REPLY = "Thank you for staying with us."


@pytest.fixture
def service(site, drill):
    with Channex() as service:
        yield service
        site.sql("UPDATE connectors_source SET is_paused = true")


def connect(site, drill, service):
    options = [f"--org={drill.slug}", "--hotel=Inn", f"--url={service.url}"]
    command = [site.program, "add_source", service.kind, *options]
    subprocess.run(command, input=service.secret, env=site.env, text=True, check=True)


def await_sync(drill):
    [source] = until(lambda: [found for found in drill.all("sources/") if not found["syncing"]])
    assert (bool(source["succeeded_at"]), source["error"]) == (True, "")


def fill(service, drill):
    for line in drill.file().read_text().splitlines():
        service.add(json.loads(line)["text"])


def check_synced(service, drill):
    await_sync(drill)
    assert sorted(review["text"] for review in drill.check()) == sorted(
        review.text for review in service.reviews.values()
    )


def reply_path(site, drill, service):
    service.add("A quiet room and a kind host.")
    connect(site, drill, service)
    await_sync(drill)
    [review] = drill.all("reviews/")
    return f"reviews/{review['id']}/reply/"


def check_posted_once(service, drill, path):
    until(lambda: drill.api(path)["state"] != "sending")
    assert (drill.api(path)["state"], service.posted) == ("published", [(1, REPLY)])
    assert sum(request.method == "POST" for request in service.requests) == 1


def restart_postgres_during(site, service, start, **call):
    """Have the service do a call and answer it while the database is down."""
    stopped = threading.Event()

    def stop(answer):
        site.postgres.stop()
        stopped.set()
        return answer()

    service.fail(stop, **call)
    start()
    until(stopped.is_set)
    time.sleep(2)
    site.postgres.start()


def test_a_sync_is_killed_half_way_and_then_a_worker_that_scores_it(site, drill, service):
    fill(service, drill)
    killed = threading.Event()

    def kill(answer):
        site.kill_beat()
        killed.set()

    def sync():
        connect(site, drill, service)
        until(killed.is_set)
        assert 0 < len(drill.all("reviews/")) < REVIEWS
        service.requests.clear()
        site.beat = site.start("beat")

    service.fail(kill, after=8)
    site.kill_worker(drill.catch("scoring", sync))
    drill.release()
    check_synced(service, drill)
    pages = [request.query for request in service.requests if request.path.endswith("/reviews")]
    assert int(pages[0]["pagination[page]"]) > 1  # It went on from where it was.


@pytest.mark.parametrize("has_timed_out", [False, True])
def test_a_reply_gets_no_answer_and_the_schedule_is_killed(site, drill, service, has_timed_out):
    """The service takes the reply only once its sender is dead, and never says so."""
    path, arrived, killed = reply_path(site, drill, service), threading.Event(), threading.Event()

    def stall(accept):
        arrived.set()
        killed.wait()
        accept()

    service.fail(stall, path="/reply", method="POST")
    drill.api(path, {"text": REPLY, "send": True})
    until(arrived.is_set)
    if has_timed_out:
        until(lambda: drill.api(path)["reason"])
    site.kill_beat()
    killed.set()
    assert drill.api(path)["state"] == "sending"
    site.beat = site.start("beat")
    check_posted_once(service, drill, path)


def test_postgres_restarts_during_a_sync(site, drill, service):
    fill(service, drill)
    restart_postgres_during(site, service, lambda: connect(site, drill, service), after=8)
    check_synced(service, drill)


def test_postgres_restarts_between_posting_a_reply_and_recording_it(site, drill, service):
    path = reply_path(site, drill, service)
    send = partial(drill.api, path, {"text": REPLY, "send": True})
    restart_postgres_during(site, service, send, path="/reply", method="POST")
    check_posted_once(service, drill, path)
