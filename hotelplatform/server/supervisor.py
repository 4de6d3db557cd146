"""Runs the web server, its model process, the workers and the schedule as child processes."""

import http.client
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import Any

from django.conf import settings

from hotelplatform.registry.delegating import SOCKET_VARIABLE
from hotelplatform.runs.jobs import QUEUES
from hotelplatform.server.child import STOP_SECONDS
from mlcore.errors import UserError

LOOPBACK = "127.0.0.1"
RESTART_SECONDS = 5
MAX_SOCKET_FOLDER = 70  # Bytes. A socket's whole path may have about 100.


class Child:
    def __init__(
        self,
        *arguments: str,
        shared: Sequence[int] = (),
        stdout: int | None = None,
        environment: dict[str, str] | None = None,
    ) -> None:
        # -P keeps a folder named `reviews` in the working directory from shadowing ours.
        command = [sys.executable, "-P", "-m", "hotelplatform.server.child", *arguments]
        self._start = partial(
            subprocess.Popen,
            command,
            stdin=subprocess.PIPE,
            stdout=stdout,
            pass_fds=shared,
            env=os.environ | (environment or {}),
        )
        self.process: subprocess.Popen[Any] = self._start()

    @property
    def is_running(self) -> bool:
        return self.process.poll() is None

    def restart_if_dead(self) -> None:
        if not self.is_running:
            self.process = self._start()


def run_apart(command: str) -> str:
    """Run a command in a process of its own, and return its output. If it fails, exit likewise."""
    with Child("hotelplatform", command, stdout=subprocess.PIPE).process as process:
        assert process.stdout
        output: bytes = process.stdout.read()
        status = process.wait()  # It would take the closing of its stdin as an order to stop.
    if status < 0:
        raise UserError("`{command}` was killed. It may have lacked memory.", command=command)
    if status:
        sys.exit(status)  # It has said why.
    return output.decode().strip()


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port))
    except (OSError, OverflowError) as error:
        raise UserError(
            "Cannot listen on port {port}; choose another with --port. {error}",
            port=port,
            error=error,
        ) from error


def serve(listener: socket.socket, ready: Callable[[str], object], *, web_only: bool) -> None:
    """Serve until Ctrl-C or SIGTERM. `ready` gets the address once it answers."""
    port = listener.getsockname()[1]
    commands = [] if web_only else [["worker", "--queue", queue] for queue in QUEUES]
    if settings.REDIS_URL and not web_only:
        commands.append(["beat"])
    with _private_listener() as models, _supervising() as children:
        web = Child(
            *("gunicorn", "hotelplatform.wsgi", "--bind", f"fd://{listener.fileno()}"),
            *("--workers", "2", "--threads", "4", "--log-level", "warning"),
            *("--config", "python:hotelplatform.server.gunicorn_hooks"),
            *("--graceful-timeout", str(STOP_SECONDS // 2)),
            "--no-control-socket",  # Nothing uses it, and its thread can deadlock a forked worker.
            shared=[listener.fileno()],
            # On the small arrays of a page, waking more threads for numpy costs up to 30 ms.
            environment={SOCKET_VARIABLE: models.getsockname(), "OPENBLAS_NUM_THREADS": "1"},
        )
        model_process = Child(
            *("hotelplatform.server.model_process", str(models.fileno())),
            shared=[models.fileno()],
            environment={"HOTELPLATFORM_DEVICE": "cpu"},  # A GPU's memory is for the workers.
        )
        children += [web, model_process]
        children += [Child("hotelplatform", *command) for command in commands]
        while web.is_running and not _answers(port):
            time.sleep(0.2)
        if web.is_running:
            ready(f"http://{LOOPBACK}:{port}/")
        while web.is_running:
            time.sleep(RESTART_SECONDS)
            for child in children[1:]:
                child.restart_if_dead()
        raise UserError("The web server stopped. Its log is above.")


def work_on_gpus(gpus: Sequence[str], name: str, queues: Sequence[str]) -> None:
    """Run one worker for each GPU. It sees no other GPU."""
    options = [f"--queue={queue}" for queue in queues]
    with _supervising() as children:
        for at, gpu in enumerate(gpus):
            worker_name = f"{name}-{at}" if at else name
            command = ["hotelplatform", "worker", *options, f"--name={worker_name}"]
            children.append(Child(*command, environment={"CUDA_VISIBLE_DEVICES": gpu}))
        while True:
            time.sleep(RESTART_SECONDS)
            for child in children:
                child.restart_if_dead()


@contextmanager
def _private_listener() -> Iterator[socket.socket]:
    parent = None if len(os.fsencode(tempfile.gettempdir())) <= MAX_SOCKET_FOLDER else "/tmp"
    with (
        tempfile.TemporaryDirectory(prefix="hotelplatform-", dir=parent) as folder,
        socket.create_server(f"{folder}/models", family=socket.AF_UNIX) as listener,
    ):
        yield listener


@contextmanager
def _supervising() -> Iterator[list[Child]]:
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # A closed terminal, unless under nohup.
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    children: list[Child] = []
    try:
        with suppress(KeyboardInterrupt):
            yield children
    finally:
        _stop([child.process for child in children])


def _answers(port: int) -> bool:
    with suppress(OSError), closing(http.client.HTTPConnection(LOOPBACK, port, timeout=2)) as web:
        web.request("GET", "/healthz")
        return web.getresponse().status == 200
    return False


def _stop(processes: list[subprocess.Popen[Any]]) -> None:
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for process in processes:
        try:
            process.wait(max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
