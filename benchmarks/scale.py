"""Times `score` as reviews grow: python -m benchmarks.scale DATA_FOLDER

It uses the tests' tiny model, so that all but the model's own cost shows.
"""

import argparse
import csv
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.tables import head, row

PROGRAM = [sys.executable, "-m", "hotelplatform"]
# In a process of its own, or this one's memory would count in its children's peak.
MAKE_MODEL = """
import sys
from pathlib import Path
from mlcore.sentiment.build.pipeline import build
from tests import tiny

folder = Path(sys.argv[1])
data, encoder = tiny.make_data(folder), tiny.make_encoder(folder / "encoder")
build(data, tiny.make_labels(data), folder / "model", encoder, tiny.RECIPE)
"""


def write_copies(data, copies, path):
    with path.open("w", encoding="utf-8") as out:
        for copy in range(copies):
            with gzip.open(
                data / "reviews/ctrip.csv.gz", "rt", encoding="utf-8", newline=""
            ) as file:
                for review in csv.DictReader(file):
                    out.write(json.dumps(review | {"hotel": f"{review['hotel']} {copy}"}) + "\n")


def measure(env, *arguments):
    """Return its output, its seconds, and its peak memory in MB."""
    started = time.perf_counter()
    process = subprocess.Popen([*PROGRAM, *arguments], env=env, stdout=subprocess.PIPE)
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments[0]} failed.")
    return output, time.perf_counter() - started, usage.ru_maxrss / 1024


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--copies", type=int, nargs="+", default=[1, 10], help="of the Ctrip reviews"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run([sys.executable, "-c", MAKE_MODEL, folder], check=True, capture_output=True)
        settings = (
            f"from hotelplatform.settings import *\nSENTIMENT_MODEL = Path({name!r}) / 'model'"
        )
        (folder / "tiny_settings.py").write_text(settings)
        head(
            "Reviews",
            "ms a review",
            "Peak memory",
            "A night with nothing new",
            "Database",
            "Backup",
        )
        for copies in arguments.copies:
            env = os.environ | {
                "DJANGO_SETTINGS_MODULE": "tiny_settings",
                "PYTHONPATH": name,
                "HOTELPLATFORM_DATA": f"{name}/{copies}",
                "HOTELPLATFORM_ENCODER": f"{name}/encoder",
                "DATABASE_URL": "",
                "REDIS_URL": "",
            }
            write_copies(arguments.data, copies, path := folder / "reviews.jsonl")
            for command in (["migrate"], ["create_org", "a"], ["import_reviews", path, "--org=a"]):
                measure(env, *command)
            output, seconds, memory = measure(env, "score", "--json")
            scored = json.loads(output)["score_reviews"]
            row(
                f"{scored:,}",
                f"{1000 * seconds / scored:.2f}",
                f"{memory:.0f} MB",
                f"{measure(env, 'score')[1]:.1f} s",
                f"{(folder / f'{copies}/db.sqlite3').stat().st_size / 1e6:.0f} MB",
                f"{measure(env, 'backup', folder / 'backup')[1]:.0f} s",
            )
