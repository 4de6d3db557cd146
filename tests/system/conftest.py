"""An installation run as a user would run it: real processes, and the shipped model."""

import json
import os
import signal
import subprocess
import sys
import time
import urllib.request
import uuid

import psycopg
import pytest
import redis


class Installation:
    def __init__(self, folder):
        self.folder = folder
        self.program = os.environ.get("TEST_PROGRAM") or f"{sys.prefix}/bin/hotelplatform"
        self.env = {**os.environ, "HOTELPLATFORM_DATA": str(folder / "data"), "DATABASE_URL": ""}
        del self.env["DJANGO_SETTINGS_MODULE"]
        self.processes = []

    def attempt(self, *arguments):
        return subprocess.run(
            [self.program, *map(str, arguments)],
            env=self.env,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=600,
        )

    def run(self, *arguments):
        result = self.attempt(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def start(self, *arguments, stderr=None):
        process = subprocess.Popen(
            [self.program, *arguments],
            env=self.env,
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # Even under nohup.
        )
        self.processes.append(process)
        return process

    def serve(self, *arguments):
        """Start a server; return it and the address that it prints."""
        process = self.start(*arguments, "--port=0")
        self.address = process.stdout.readline().split()[-1]
        return process

    def api(self, key, path, body=None, method=None):
        request = urllib.request.Request(
            f"{self.address}api/v1/{path}",
            json.dumps(body).encode() if body else None,
            {"Authorization": f"Bearer {key}", "Content-Type": "application/json"},
            method=method,
        )
        with urllib.request.urlopen(request, timeout=60) as response:
            return json.loads(response.read() or "null")

    def post_and_await_score(self, key, text):
        hotel = self.api(key, "hotels/", {"name": "Posted"})["id"]
        review = self.api(key, "reviews/", {"hotel": hotel, "text": text})
        for _ in range(600):
            if sentiment := self.api(key, f"reviews/{review['id']}/")["sentiment"]:
                return sentiment["label"]
            time.sleep(0.5)
        pytest.fail("No worker scored the review.")

    def stop(self):
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            process.communicate(timeout=60)
        self.processes.clear()


@pytest.fixture
def installation(tmp_path):
    installation = Installation(tmp_path)
    yield installation
    installation.stop()


@pytest.fixture
def cluster(installation):
    """The same, on a new Postgres database and on Redis."""
    server, broker = os.environ.get("TEST_DATABASE_URL"), os.environ.get("TEST_REDIS_URL")
    if not (server and broker):
        pytest.skip("needs TEST_DATABASE_URL and TEST_REDIS_URL, which .ci/run sets")
    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as postgres:
        postgres.execute(f"CREATE DATABASE {name}")
        installation.env |= {
            "DATABASE_URL": f"{server.rpartition('/')[0]}/{name}",
            "REDIS_URL": broker,
        }
        installation.redis = redis.Redis.from_url(broker)
        yield installation
        installation.stop()
        postgres.execute(f"DROP DATABASE {name} WITH (FORCE)")
