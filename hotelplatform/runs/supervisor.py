"""Runs the web server, the workers and the schedule as child processes."""

import http.client
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress

from django.conf import settings

from hotelplatform.runs.jobs import QUEUES
from mlcore.errors import UserError

LOOPBACK = "127.0.0.1"
STOP_SECONDS = 10
RESTART_SECONDS = 5


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port))
    except (OSError, OverflowError) as error:
        raise UserError(
            f"Cannot listen on port {port}; choose another with --port. {error}"
        ) from error


def serve(listener: socket.socket, ready: Callable[[str], object], *, web_only: bool) -> None:
    """Serve until Ctrl-C or SIGTERM. `ready` gets the address once it answers."""
    port = listener.getsockname()[1]
    commands = [] if web_only else [["worker", "--queue", queue] for queue in QUEUES]
    if settings.REDIS_URL and not web_only:
        commands.append(["beat"])

    def start(*arguments: str) -> subprocess.Popen[bytes]:
        # -P keeps a folder named `reviews` in the working directory from shadowing ours.
        shared = [listener.fileno()] if arguments[0] == "gunicorn" else []
        return subprocess.Popen([sys.executable, "-P", "-m", *arguments], pass_fds=shared)

    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # A closed terminal, unless under nohup.
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    children = []
    try:
        web = start(
            *("gunicorn", "hotelplatform.wsgi", "--bind", f"fd://{listener.fileno()}"),
            *("--workers", "2", "--threads", "4", "--log-level", "warning"),
            *("--graceful-timeout", str(STOP_SECONDS // 2)),
        )
        children.append(web)
        children += [start("hotelplatform", *command) for command in commands]
        while web.poll() is None and not _answers(port):
            time.sleep(0.2)
        if web.poll() is None:
            ready(f"http://{LOOPBACK}:{port}/")
        while web.poll() is None:
            time.sleep(RESTART_SECONDS)
            for position, command in enumerate(commands, start=1):
                if children[position].poll() is not None:
                    children[position] = start("hotelplatform", *command)
        raise UserError("The web server stopped. Its log is above.")
    except KeyboardInterrupt:
        pass
    finally:
        _stop(children)


def _answers(port: int) -> bool:
    with suppress(OSError), closing(http.client.HTTPConnection(LOOPBACK, port, timeout=2)) as web:
        web.request("GET", "/healthz")
        return web.getresponse().status == 200
    return False


def _stop(children: list[subprocess.Popen[bytes]]) -> None:
    for child in children:
        child.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for child in children:
        try:
            child.wait(max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            child.kill()
            child.wait()
