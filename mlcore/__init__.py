"""Models and inference. Nothing here imports Django."""

import os

# Read once, when torch loads. By default its idle threads spin for long, and two processes that
# share the cores, such as a worker and `score`, are then slower together than one alone.
os.environ.setdefault("GOMP_SPINCOUNT", "1000")
