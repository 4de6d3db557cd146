"""Models and inference. Nothing here imports Django."""

import os
import sys

# Read once, when torch loads. By default its idle threads spin for long, and two processes that
# share the cores, such as a worker and `score`, are then slower together than one alone.
os.environ.setdefault("GOMP_SPINCOUNT", "1000")

# On macOS, torch and LightGBM each load their own OpenMP, whose worker threads then crash.
# With one thread there are no workers.
if sys.platform == "darwin":
    os.environ.setdefault("OMP_NUM_THREADS", "1")
