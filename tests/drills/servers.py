"""A Postgres and a Redis of the drill's own, on loopback, that it may stop."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import redis


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def until(condition, seconds=900):
    """Returns what the condition does, once that is true."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It did not mend itself."
        time.sleep(0.1)
    return result


class Postgres:
    def __init__(self):
        debian = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        self.programs = Path(shutil.which("initdb") or debian).parent
        self.folder, password, self.port = (
            Path(tempfile.mkdtemp()),
            secrets.token_hex(),
            free_port(),
        )
        self.url = f"postgres://postgres:{password}@127.0.0.1:{self.port}/postgres"
        (self.folder / "password").write_text(password)
        self.user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        if self.user:
            shutil.chown(self.folder, self.user)
        self.call("initdb", "-Upostgres", "-EUTF8", "--auth=scram-sha-256", "--pwfile=password")
        self.start()

    def call(self, program, *arguments):
        command = [self.programs / program, "-D", "data", *arguments]
        subprocess.run(
            command, cwd=self.folder, user=self.user, stdout=subprocess.DEVNULL, check=True
        )

    def start(self):
        self.call("pg_ctl", "-w", "-llog", f"-o-h 127.0.0.1 -p {self.port} -k ''", "start")

    def stop(self):
        self.call("pg_ctl", "-mimmediate", "stop")


class Redis:
    def __init__(self):
        self.password, self.port = secrets.token_hex(), free_port()
        self.url = f"redis://:{self.password}@127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)
        self.start()

    def start(self):
        options = f"--bind 127.0.0.1 --port {self.port} --requirepass {self.password} --save"
        self.process = subprocess.Popen(
            ["redis-server", *options.split(), ""], stdout=subprocess.DEVNULL
        )
        until(self.answers, 30)

    def answers(self):
        with suppress(redis.ConnectionError):
            return self.client.ping()

    def stop(self):
        self.process.kill()
        self.process.wait()
