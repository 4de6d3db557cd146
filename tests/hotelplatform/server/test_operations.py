import datetime as dt
import errno
import logging
import sys

import pytest
from django.conf import settings as live_settings
from django.core.files.storage import FileSystemStorage
from django.db import Error as DatabaseError
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string
from prometheus_client.parser import text_string_to_metric_families

from hotelplatform.accounts.models import Organisation
from hotelplatform.common.hooks import NIGHTLY_TASKS
from hotelplatform.registry.models import ModelVersion
from hotelplatform.runs import nights
from hotelplatform.runs.models import Night, Run
from hotelplatform.runs.nights import start_night_if_due
from hotelplatform.runs.services import request_run
from hotelplatform.server import health
from reviews.changes import score_soon
from reviews.models import Review, Score
from reviews.scoring import backlog, chunks
from reviews.scoring.jobs import ScoreReviews


@pytest.fixture
def scrape(client, settings):
    settings.METRICS_TOKEN = "token"

    def scrape():
        text = client.get("/metrics", headers={"Authorization": "Bearer token"}).text
        return {
            sample.name.removeprefix("hotelplatform_"): sample.value
            for family in text_string_to_metric_families(text)
            for sample in family.samples
            if sample.labels.get("kind") in (None, "score_reviews")
        }

    return scrape


def test_metrics_need_their_token(db, client, settings):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = "token"
    assert client.get("/metrics", headers={"Authorization": "Bearer é"}).status_code == 401


def test_metrics_follow_the_work(import_reviews, scrape, drain):
    import_reviews("hotel,text\nInn,Good\nInn,Bad\n")
    Review.objects.update(queued_at=F("queued_at") - dt.timedelta(hours=1))
    before = scrape()
    assert (before["backlog"], before["last_nightly_success_timestamp_seconds"]) == (2, 0)
    assert before["oldest_waiting_seconds"] >= 3600
    start_night_if_due()
    drain()
    after = scrape()
    assert (after["backlog"], after["oldest_waiting_seconds"], after["done_total"]) == (0, 0, 2)
    ended = Run.objects.latest("finished_at").finished_at.timestamp()
    assert after["last_nightly_success_timestamp_seconds"] == pytest.approx(ended)


def test_a_night_whose_run_the_next_takes_over_is_no_success(org, scrape):
    start_night_if_due()
    Run.objects.filter(kind="score_listings").update(state="done", finished_at=timezone.now())
    Night.objects.update(date=timezone.localdate() - dt.timedelta(days=3))
    start_night_if_due()
    assert scrape()["last_nightly_success_timestamp_seconds"] == 0


def test_only_probes_answer_under_any_host_name(db, client, settings):
    settings.METRICS_TOKEN, headers = "token", {"Host": "web:8000", "Authorization": "Bearer token"}
    paths = ("/healthz", "/readyz", "/metrics", "/login/")
    assert [client.get(path, headers=headers).status_code for path in paths] == [200, 200, 200, 400]


def test_readiness_names_what_is_missing(db, client, monkeypatch, settings, tmp_path):
    assert client.get("/readyz").status_code == client.get("/healthz").status_code == 200
    settings.REDIS_URL = f"unix://{tmp_path}/none"
    assert client.get("/readyz").json()["redis"] is False
    assert (client.get("/readyz").status_code, client.get("/healthz").status_code) == (503, 200)

    def down():
        raise DatabaseError

    monkeypatch.setattr(health, "_database_answers", down)
    assert client.get("/healthz").status_code == 503


def test_a_failed_or_late_night_shows(org, login, import_reviews, drain, settings, run, tmp_path):
    browser = login(org)
    import_reviews("hotel,text\nInn,Good\n")
    assert "nightly scoring" not in browser.get("/").text
    Organisation.objects.update(created_at=timezone.now() - dt.timedelta(days=2))
    assert "is late" in browser.get("/").text
    start_night_if_due()
    assert "nightly scoring" not in browser.get("/").text
    Run.objects.update(created_at=F("created_at") - dt.timedelta(hours=7))
    assert "is late" in browser.get("/runs/").text

    encoder, settings.ENCODER = settings.ENCODER, str(tmp_path)
    drain()
    assert "scoring failed" in browser.get("/").text
    settings.ENCODER = encoder
    run("score")
    assert "nightly scoring" not in browser.get("/").text


def test_a_task_that_fails_stops_neither_the_night_nor_the_others(org, monkeypatch):
    for task in NIGHTLY_TASKS.values():
        task()
    monkeypatch.setattr(nights, "NIGHTLY_TASKS", {"broken": lambda: 1 / 0, **NIGHTLY_TASKS})
    start_night_if_due()
    assert Night.objects.get().run_set.count() == 3


def test_the_log_has_no_words_of_guests_and_no_secrets():
    formatter = import_string(live_settings.LOGGING["formatters"]["plain"]["class"])()
    words = "Secret" + " words"
    try:
        raise RuntimeError(words) from KeyError(words)
    except RuntimeError:
        about = ("Run 7 at %s", ("/join/Secret/",), sys.exc_info())
    logged = formatter.format(logging.LogRecord("a", logging.ERROR, "", 0, *about))
    assert "Secret" not in logged
    assert all(part in logged for part in ("Run 7", "KeyError", "RuntimeError", __file__))


def test_a_review_that_crashes_the_model_is_set_aside(
    org, import_reviews, run, exported, monkeypatch, login
):
    import_reviews("id,hotel,text\n" + "".join(f"r{n},Inn,Room {n}\n" for n in range(9)))
    predict, poison = chunks.bundled_model().predict, {"Room 2", "Room 7"}

    def fragile(readings):
        if poison & {reading.words for reading in readings}:
            raise IndexError
        return predict(readings)

    monkeypatch.setattr(chunks.bundled_model(), "predict", fragile)
    run("score"), run("score")
    failed = {
        review["text"]: review["error"] for review in exported() if review["status"] == "failed"
    }
    assert failed == dict.fromkeys(poison, "The model stopped on it with IndexError.")
    assert Score.objects.count() == 7
    assert (
        "could not read 2 reviews"
        in login(org).get(f"/hotels/{Review.objects.first().hotel_id}/").text
    )

    import_reviews("id,hotel,text\nr2,Inn,Reworded\n")
    poison.clear()
    run("score")
    assert Score.objects.count() == 8
    run("score", "--retry")
    assert Score.objects.count() == 9


def test_a_model_that_crashes_on_everything_blames_no_review(
    org, import_reviews, drain, monkeypatch
):
    import_reviews("hotel,text\nInn,Good\nInn,Bad\n")
    monkeypatch.setattr(chunks.bundled_model(), "predict", lambda readings: 1 / 0)
    run = request_run(org, "score_reviews")
    drain()
    run.refresh_from_db()
    assert (run.state, Review.objects.exclude(error="").count()) == ("failed", 0)


def test_only_the_nightly_search_reads_hotels_that_have_not_changed(org, import_reviews, run):
    import_reviews("hotel,text\nInn,Good\n")
    run("score")
    Score.objects.all().delete()  # Behind the program's back.
    assert not ScoreReviews(Run(organisation=org)).plan()
    run("score")
    assert Score.objects.count() == 1


def test_of_many_changed_hotels_the_new_reviews_go_first_and_a_check_finds_the_edited(
    org, import_reviews, run, drain, monkeypatch
):
    monkeypatch.setattr(backlog, "FEW_HOTELS", 1)
    import_reviews("hotel,id,text\nInn,a7,Good\nLodge,b7,Fine\n")
    run("score")
    import_reviews("hotel,id,text\nInn,a7,Very good\nLodge,b8,Dirty\n")
    assert [review.text for review in backlog.waiting_work(org)[1]] == ["Dirty"]
    assert backlog.size_and_age(org)[0] == 2
    score_soon(org)
    drain()
    assert Score.objects.count() == 3 and backlog.waiting_work(org)[0] == []


def test_a_full_disk_leaves_no_half_model(org, market, drain, monkeypatch, settings, tmp_path):
    settings.MEDIA_ROOT, save = tmp_path, FileSystemStorage._save

    def fill_up(*arguments):
        save(*arguments)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(FileSystemStorage, "_save", fill_up)
    run = request_run(org, "train_offers", str(market.pk))
    drain()
    run.refresh_from_db()
    assert "disk is full" in run.error
    assert not ModelVersion.objects.of(org).exists()
    assert not list((tmp_path / "models").iterdir())
