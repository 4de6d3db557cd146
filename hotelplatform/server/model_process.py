"""Holds the models for the web processes. Its argument is the number of a listening socket."""

import gc
import logging
import os
import signal
import socket
import sys

import django

from hotelplatform.common.plugins import import_plugins
from hotelplatform.registry.idle import POLL_SECONDS, release_freed_memory, start_afresh

logger = logging.getLogger("hotelplatform.server")


def answer_forever(listener: socket.socket) -> None:
    from hotelplatform.registry.delegating import answer
    from hotelplatform.registry.queries import MODEL_IN_USE

    listener.settimeout(POLL_SECONDS)
    while True:
        try:
            answer(listener.accept()[0])
        except TimeoutError:
            if MODEL_IN_USE.has_lapsed:
                start_afresh()  # The socket stays open, so a new call only waits.
            release_freed_memory()
        except Exception:
            logger.exception("A web process could not be answered")


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # It has nothing to save.
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hotelplatform.settings")
    gc.set_threshold(50_000)
    django.setup()
    import_plugins()  # They share most modules with the first call, which then waits less.
    gc.freeze()
    answer_forever(socket.socket(fileno=int(sys.argv[1])))
