"""Runs a module as `python -m` would, and stops it if its supervisor dies, even by kill -9."""

import os
import runpy
import signal
import sys
import threading
import time

STOP_SECONDS = 10


def _stop_when_orphaned() -> None:
    os.read(0, 1)  # The supervisor holds the pipe's other end, and never writes.
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(STOP_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_stop_when_orphaned, daemon=True).start()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
