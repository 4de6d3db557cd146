"""Real Postgres, Redis, Celery workers, beat and web server. Each drill has an organisation.

The quick form has a tiny model, a small batch and a lease of seconds.
"""

import datetime as dt
import json
import os
import shutil
import signal
import subprocess
from collections import Counter
from itertools import count, cycle

import psycopg
import pytest

from hotelplatform.sample.reviews import sample_reviews
from tests.drills.servers import Postgres, Redis, until
from tests.system.conftest import Installation

IS_QUICK = bool(os.environ.get("QUICK"))
REVIEWS, LEASE = (1600, 3) if IS_QUICK else (5000, 60)
URGENT_EVERY = 100
_numbers = count()


class Site(Installation):
    def start(self, *arguments):
        with (self.folder / "log").open("a") as log:
            return super().start(*arguments, stderr=log)

    def kill_worker(self, pid):
        """Kill the Celery worker that has this child, and start another."""
        os.killpg(group := os.getpgid(pid), signal.SIGKILL)
        self.workers = [worker for worker in self.workers if worker.pid != group]
        self.workers.append(self.start("worker"))

    def kill_beat(self):
        os.killpg(self.beat.pid, signal.SIGKILL)
        self.beat.wait()

    def sql(self, query, *values):
        with psycopg.connect(self.postgres.url) as connection:
            cursor = connection.execute(query, values)
            return cursor.fetchall() if cursor.description else None


@pytest.fixture(scope="session")
def site(tmp_path_factory, request):
    site = Site(tmp_path_factory.mktemp("site"))
    site.postgres, site.redis = Postgres(), Redis()
    site.env |= {
        "DATABASE_URL": site.postgres.url,
        "REDIS_URL": site.redis.url,
        "DJANGO_SETTINGS_MODULE": "tests.drills.settings",
        "PYTHONPATH": str(request.config.rootpath),
        "DRILL_LEASE": str(LEASE),
        "HOTELPLATFORM_MODEL_IDLE_SECONDS": str(max(2 * LEASE, 15)),
        "OMP_NUM_THREADS": "1",
    }
    if IS_QUICK:
        site.env["DRILL_MODEL"] = str(request.getfixturevalue("tiny_sentiment"))
        site.env["HOTELPLATFORM_ENCODER"] = request.getfixturevalue("tiny_encoder")
    try:
        site.serve("serve", "--web-only")
        site.workers = [site.start("worker") for _ in range(2)]
        site.beat = site.start("beat")
        yield site
    finally:
        site.stop()
        site.redis.stop()
        site.postgres.stop()
        shutil.rmtree(site.postgres.folder)


@pytest.fixture
def alone(site, tmp_path):
    """Another installation, on SQLite and with no Redis."""
    alone = Site(tmp_path)
    alone.env = site.env | {
        "HOTELPLATFORM_DATA": str(tmp_path / "data"),
        "DATABASE_URL": "",
        "REDIS_URL": "",
    }
    yield alone
    alone.stop()


class Drill:
    def __init__(self, site):
        self.site, self.slug = site, f"drill{next(_numbers)}"
        site.run("create_org", self.slug)
        self.key = self.run("create_api_key").strip()

    def run(self, *arguments):
        return self.site.run(*arguments, f"--org={self.slug}")

    def api(self, path, body=None, method=None):
        return self.site.api(self.key, path, body, method)

    def all(self, path):
        page = self.api(f"{path}{'&' if '?' in path else '?'}limit=1000")
        rows = page["results"]
        while page["next"]:
            page = self.api(page["next"].partition("/api/v1/")[2])
            rows += page["results"]
        return rows

    def file(self, *, size=REVIEWS, texts=None):
        """All different, and all recent, so that each urgent one raises an alert."""
        today, samples = str(dt.datetime.now(dt.UTC).date()), cycle(sample_reviews())
        plain = (
            review
            for review in samples
            if "bedbugs" not in review["text"] and "蟑螂" not in review["text"]
        )
        rows = [
            {
                "id": f"r{n}",
                "hotel": "Inn",
                "date": today,
                "rating": one["rating"],
                "text": f"{one['text']} ({n})"
                if n % URGENT_EVERY
                else f"We found {n + 2} bedbugs.",
            }
            for n, one in zip(range(size), plain, strict=False)
        ]
        for n, text in (texts or {}).items():
            rows[n]["text"] = text
        (path := self.site.folder / f"{self.slug}.jsonl").write_text(
            "\n".join(map(json.dumps, rows))
        )
        return path

    def upload(self):
        header, form = (
            f"Authorization: Bearer {self.key}",
            ["-Fkind=reviews", f"-Ffile=@{self.file()}"],
        )
        subprocess.check_output(
            ["curl", "-fsS", "-H", header, *form, f"{self.site.address}api/v1/imports/"]
        )

    def start_scoring(self, **file):
        self.run("import_reviews", self.file(**file))
        return self.api("runs/", {"kind": "score_reviews"})["id"]

    def catch(self, point, start):
        """Has a worker stop in the middle of what `start` sets going. Returns its process id."""
        trap = self.site.folder / "data" / f"trap-{point}"
        trap.touch()
        start()
        self.caught = trap.with_suffix(".caught")
        return int(until(lambda: self.caught.exists() and self.caught.read_text()))

    def release(self):
        self.caught.unlink()

    def settle(self):
        until(lambda: all(run["finished_at"] for run in self.api("runs/")["results"]))

    def check(self, *, reviews=REVIEWS, failed=0, failures=0):
        """With no one's help, each review is scored exactly once and alerted on once."""
        self.settle()
        assert sum(run["state"] != "done" for run in self.all("runs/")) == failures
        stored = self.all("reviews/")
        assert Counter(review["status"] for review in stored) == Counter(
            scored=reviews - failed, failed=failed
        )
        written = Counter(
            (pk, event["data"]["model_version"])
            for event in self.all("events/?type=reviews.scored")
            for pk in event["data"]["reviews"]
        )
        assert set(written.values()) == {1}
        assert all(
            written[review["id"], review["model_version"]]
            for review in stored
            if review["sentiment"]
        )
        alerted = sorted(alert["review"] for alert in self.all("alerts/") if alert["review"])
        assert alerted == [review["id"] for review in stored if review["urgent"]]
        assert len(alerted) >= reviews // URGENT_EVERY
        assert len(self.all("events/?type=alert.raised")) == len(self.all("alerts/"))
        return stored


@pytest.fixture
def drill(site):
    yield (drill := Drill(site))
    log = (site.folder / "log").read_text()
    assert not [words for words in ("bedbugs", "crashes the model", drill.key) if words in log]
