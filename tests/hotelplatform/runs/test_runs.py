import datetime as dt
import os
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
import torch
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone

from hotelplatform.celery import app
from hotelplatform.hotels.models import Hotel
from hotelplatform.hotels.services import mark_changed
from hotelplatform.runs import jobs, leases, tasks, worker
from hotelplatform.runs.models import Chunk, Night, Run
from hotelplatform.runs.nights import start_night_if_due
from hotelplatform.runs.services import request_run
from reviews.models import HotelSummary, Review, Score
from reviews.scoring import chunks
from reviews.scoring.backlog import plan
from reviews.storing.gate import receive_reviews


@pytest.fixture
def backlog(org, import_reviews, monkeypatch):
    """A planned run of six reviews in three chunks."""
    monkeypatch.setattr(jobs, "CHUNK_SIZE", 2)
    import_reviews("text\n" + "".join(f"Clean room {n}\n" for n in range(6)), "--hotel=Inn")
    run = request_run(org, "score_reviews")
    worker.work_once("scoring")
    return run


def outcome(run):
    run.refresh_from_db()
    return run.state, run.done, run.total


def expire_claims():
    Chunk.objects.exclude(heartbeat=None).update(heartbeat=timezone.now() - dt.timedelta(minutes=2))


def test_a_run_reports_its_progress(backlog, drain):
    assert outcome(backlog) == ("running", 0, 6)
    worker.work_once("scoring")
    assert outcome(backlog) == ("running", 2, 6)
    drain()
    assert outcome(backlog) == ("done", 6, 6)
    assert not Chunk.objects.exists()


def test_rows_that_arrive_during_a_run_join_it(org, backlog, import_reviews, drain):
    import_reviews("text\nLate arrival\n", "--hotel=Inn")
    assert request_run(org, "score_reviews") == backlog
    drain()
    assert outcome(backlog) == ("done", 7, 7)


def test_a_backlog_does_not_hold_up_another_organisation(backlog, rival, run, file):
    run("import_reviews", file("hotel,text\nLodge,Fresh\n"), "--org=rival")
    fresh = request_run(rival, "score_reviews")
    for _ in range(4):
        worker.work_once("scoring")
    assert (outcome(fresh), outcome(backlog)) == (("running", 1, 1), ("running", 4, 6))


def test_a_stream_of_fresh_reviews_does_not_starve_a_backlog(backlog, rival):
    hotel = Hotel.objects.create(organisation=rival, name="Lodge")
    for _ in range(6):
        receive_reviews(rival, [(hotel.pk, {"text": "Fresh"})])
        worker.work_once("scoring")
    assert outcome(backlog)[1:] == (6, 6)


def test_one_message_drains_a_backlog(backlog, settings, monkeypatch):
    settings.REDIS_URL, messages = "redis://unused", ["scoring"]
    monkeypatch.setattr(
        app, "send_task", lambda name, arguments, queue, retry: messages.append(queue)
    )
    while messages:
        tasks.work(messages.pop())
    assert outcome(backlog) == ("done", 6, 6)


def test_the_runs_page_shows_only_ones_own(org, backlog, rival, login):
    assert "Score reviews" in login(org).get("/runs/").text
    assert "Score reviews" not in login(rival).get("/runs/").text


def test_a_dead_workers_chunk_is_taken_over_and_counted_once(backlog, drain):
    lost = worker.claim(Chunk.objects.all())
    drain()
    assert outcome(backlog) == ("running", 4, 6)
    expire_claims()
    drain()
    worker.perform(lost)  # It was only slow.
    assert outcome(backlog) == ("done", 6, 6)
    assert Score.objects.count() == 6


def work_with_deaths(is_deadly):
    while chunk := worker.claim(Chunk.objects.all()):
        if chunk.attempts <= worker.MAX_ATTEMPTS and is_deadly(chunk.payload.get("ids", [])):
            expire_claims()
        else:
            worker.perform(chunk)


def test_a_review_that_kills_workers_is_found_and_set_aside(backlog):
    deadly = Review.objects.order_by("pk")[3]
    work_with_deaths(lambda ids: deadly.pk in ids)
    assert outcome(backlog) == ("done", 5, 5)
    assert Review.objects.exclude(error="").get() == deadly


def test_workers_that_die_on_everything_fail_the_run(org, import_reviews):
    import_reviews("text\n" + "".join(f"Room {n}\n" for n in range(200)), "--hotel=Inn")
    run = request_run(org, "score_reviews")
    work_with_deaths(bool)
    assert (outcome(run)[0], run.error) == ("failed", worker.DIED)
    assert not Review.objects.exclude(error="").exists()


def test_a_lone_review_is_not_blamed_for_a_machine_that_lacks_memory(
    org, import_reviews, monkeypatch
):
    class Death(BaseException):
        pass

    def load():
        raise Death

    import_reviews("hotel,text\nInn,Fine\n")
    monkeypatch.setattr(chunks, "bundled_model", load)
    run = request_run(org, "score_reviews")
    while chunk := worker.claim(Chunk.objects.all()):
        with suppress(Death):
            worker.perform(chunk)
        expire_claims()
    assert (outcome(run)[0], run.error, Review.objects.get().error) == ("failed", worker.DIED, "")


def test_a_worker_whose_card_is_broken_ends(backlog, monkeypatch):
    def broken(*arguments):
        raise torch.AcceleratorError

    monkeypatch.setattr(chunks, "scores_for", broken)
    monkeypatch.setattr(torch.cuda, "is_initialized", lambda: True)
    monkeypatch.setattr(torch.cuda, "synchronize", broken)
    monkeypatch.setattr(os, "_exit", sys.exit)
    with pytest.raises(SystemExit):
        worker.work_once("scoring")
    assert not Review.objects.exclude(error="").exists()


def test_an_import_gives_no_way_to_a_chunk_that_has_killed(backlog, rival, monkeypatch):
    monkeypatch.setattr(worker, "TURN_SECONDS", 0)
    Chunk.objects.update(attempts=1)
    give_way = worker._giving_way(request_run(rival, "import_file").chunks.get())
    give_way()
    assert not Score.objects.exists()
    Chunk.objects.update(attempts=0)
    give_way()
    assert Score.objects.exists()


def test_a_long_job_stops_once_another_worker_has_it(org):
    run = request_run(org, "train_offers")
    with leases.holding(worker.claim(Chunk.objects.all()), lambda: None):
        leases.report_progress(run, 1, 3)
        expire_claims()
        worker.claim(Chunk.objects.all())
        with pytest.raises(leases.Superseded):
            leases.report_progress(run, 2, 3)


def test_a_long_import_does_not_hold_up_another_organisation(org, rival, login, monkeypatch):
    monkeypatch.setattr(worker, "TURN_SECONDS", 0)
    browser, content = login(org), b"hotel,text\n" + b"Inn,Good\n" * 2000
    preview = browser.post("/reviews/import/", {"file": SimpleUploadedFile("a.csv", content)}).url
    browser.post(preview, {"start": ""})
    hotel = Hotel.objects.create(organisation=rival, name="Lodge")
    receive_reviews(rival, [(hotel.pk, {"text": "Fresh"})])
    worker.work_once("scoring")
    assert Score.objects.get().created_at < Review.objects.latest("pk").created_at


@pytest.mark.parametrize(("crashes", "end"), [(2, ("done", 6, 6)), (3, ("failed", 4, 6))])
def test_a_crash_is_retried_up_to_the_cap(backlog, drain, monkeypatch, crashes, end):
    read, left = chunks.current_vocabulary, [RuntimeError("boom")] * crashes

    def flaky():
        if left:
            raise left.pop()
        return read()

    monkeypatch.setattr(chunks, "current_vocabulary", flaky)
    drain()
    assert outcome(backlog) == end


def test_ctrl_c_hands_the_chunk_back(backlog, monkeypatch):
    def interrupted():
        raise KeyboardInterrupt

    monkeypatch.setattr(chunks, "bundled_model", interrupted)
    with pytest.raises(KeyboardInterrupt):
        worker.work_once("scoring")
    assert Chunk.objects.available().filter(attempts=0).count() == 3


def test_the_sweep_sends_again_only_what_no_one_holds(backlog, settings, monkeypatch):
    start_night_if_due()
    Run.objects.exclude(pk=backlog.pk).delete()
    Chunk.objects.filter(payload__has_key="survey").delete()
    settings.REDIS_URL, sent = "redis://unused", []
    monkeypatch.setattr(app, "send_task", lambda name, arguments, queue, retry: sent.append(queue))
    worker.claim(Chunk.objects.all())
    tasks.sweep()
    assert sent == ["scoring"] * 2
    expire_claims()
    tasks.sweep()
    assert sent == ["scoring"] * 5


def test_each_night_runs_once_and_a_missed_one_is_caught_up(org, drain, monkeypatch, settings):
    settings.TIME_ZONE = "Asia/Shanghai"
    for day, hour in [(1, 18), (1, 19), (2, 17), (5, 4)]:  # 18:00 UTC is 02:00 there.
        now = dt.datetime(2026, 3, day, hour, tzinfo=dt.UTC)
        monkeypatch.setattr(timezone, "now", lambda now=now: now)
        start_night_if_due()
        drain()
    assert [night.date.day for night in Night.objects.order_by("date")] == [2, 5]
    assert Run.objects.filter(kind="score_reviews", night__isnull=False).count() == 2


def test_beat_schedules_tasks_that_exist():
    assert {entry["task"] for entry in app.conf.beat_schedule.values()} == {"nightly", "sweep"}
    assert {"nightly", "sweep", "work"} <= app.tasks.keys()


def in_threads(work, count=4):
    barrier = threading.Barrier(count)

    def one(_):
        barrier.wait()
        try:
            return work()
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(one, range(count)))


@pytest.mark.django_db(transaction=True)
def test_racing_workers_never_claim_one_chunk(backlog):
    claimed = in_threads(lambda: worker.claim(Chunk.objects.all()))
    assert sorted(chunk.pk for chunk in claimed if chunk) == sorted(
        c.pk for c in Chunk.objects.all()
    )


@pytest.mark.django_db(transaction=True)
def test_racing_schedulers_start_one_night(org):
    in_threads(start_night_if_due)
    assert (Night.objects.count(), Run.objects.count()) == (1, 2)


@pytest.mark.django_db(transaction=True)
def test_racing_imports_store_each_review_once(org, lines, file):
    path = file("hotel,text\n" + "Inn,Good\n" * 50)
    reports = in_threads(lambda: lines("import_reviews", path, "--org=acme", "--json")[0])
    assert sum(report["created"] for report in reports) == 50


@pytest.mark.django_db(transaction=True)
def test_a_heartbeat_keeps_the_claim(backlog, settings):
    settings.LEASE_SECONDS = 3
    chunk = worker.claim(Chunk.objects.all())
    expire_claims()
    with leases.holding(chunk, lambda: None):
        for _ in range(1000):
            if Chunk.objects.available().count() == 2:
                break
            time.sleep(0.01)
    assert chunk not in Chunk.objects.available()


def test_the_cache_of_summaries_schedules_no_work(org, backlog, drain):
    drain()
    HotelSummary.objects.all().delete()
    assert not list(plan(org))
    mark_changed([Hotel.objects.get().pk])
    assert list(plan(org))
