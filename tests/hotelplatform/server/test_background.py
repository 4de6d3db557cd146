import os
import subprocess
import sys

import pytest

# It stops at the first thread, and prints the plugins that are yet to be imported.
UNTIL_A_THREAD_STARTS = """
import sys, threading
import django
django.setup()
from django.core.management import call_command
from hotelplatform.common import commands, hooks
from hotelplatform.runs.jobs import JOBS

def start(thread):
    kinds = JOBS, hooks.OUTBOXES, hooks.PERIODIC_TASKS, hooks.NIGHTLY_TASKS
    modules = {path.rpartition(".")[0] for kind in kinds for path in kind._paths.values()}
    print(sorted(modules - sys.modules.keys()), "torch" in sys.modules)
    sys.exit()

threading.Thread.start, commands.is_migrated = start, lambda: True
call_command(sys.argv[1])
"""


@pytest.mark.parametrize(("command", "redis"), [("worker", ""), ("beat", "redis://unused.invalid")])
def test_every_plugin_but_no_model_is_imported_before_a_thread_starts(command, redis, tmp_path):
    env = os.environ | {
        "DJANGO_SETTINGS_MODULE": "hotelplatform.settings",
        "HOTELPLATFORM_DATA": str(tmp_path),
        "DATABASE_URL": "",
        "REDIS_URL": redis,
    }
    program = [sys.executable, "-c", UNTIL_A_THREAD_STARTS, command]
    assert subprocess.check_output(program, env=env, text=True, timeout=60) == "[] False\n"
