"""The real settings, with a short lease and a way to bring faults about. See `faults.py`."""

import os
from pathlib import Path

from hotelplatform.settings import *  # noqa: F403
from hotelplatform.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "tests.drills.faults.Faults"]
LEASE_SECONDS = int(os.environ["DRILL_LEASE"])
if tiny := os.environ.get("DRILL_MODEL"):
    SENTIMENT_MODEL = Path(tiny)
