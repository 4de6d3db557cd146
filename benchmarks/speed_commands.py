"""Times whole commands, start to end, in this version and in a release."""

import csv
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from benchmarks.tables import head, row

OURS = Path(__file__).resolve().parent.parent
ANALYZE_RUNS = 3
GERMAN = "Die Lage ist super, aber im Bad war Schimmel."


def run_command(source, data, *arguments):
    """Run the program whose code is in `source`. Return its output, seconds and peak memory."""
    env = os.environ | {
        "PYTHONPATH": str(source),
        "HOTELPLATFORM_DATA": str(data),
        "DATABASE_URL": "",
        "REDIS_URL": "",
    }
    command, started = [sys.executable, "-m", "hotelplatform", *arguments], time.perf_counter()
    with subprocess.Popen(command, cwd=source, env=env, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"`{arguments[0]}` failed in {source}.")
    return output, time.perf_counter() - started, f"{usage.ru_maxrss / 2**20:.1f} GB"


def write_reviews(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def time_scoring(source, data, path):
    """Import the file into a new database. Return the reviews scored, seconds and peak memory."""
    for command in (["migrate"], ["create_org", "a"], ["import_reviews", path, "--org=a"]):
        run_command(source, data, *command)
    output, seconds, memory = run_command(source, data, "score", "--json")
    return json.loads(output)["score_reviews"], seconds, memory


def print_whole_job(rows, folder, pipeline_rate):
    path = write_reviews(folder / "chinese.csv", rows)
    scored, seconds, memory = time_scoring(OURS, folder / "job", path)
    head(
        "`score`, start to end", "Seconds", "Reviews a second", "Times the pipeline", "Peak memory"
    )
    rate = scored / seconds
    figures = (f"{figure:.0f}" for figure in (seconds, rate, rate / pipeline_rate))
    row(f"{scored:,} reviews", *figures, memory)


def print_against_release(release, rows, folder):
    versions = [(release.resolve(), folder / "release"), (OURS, folder / "ours")]

    def compare(name, theirs, ours, *memory):
        row(name, f"{theirs:.1f}", f"{ours:.1f}", f"{theirs / ours:.1f}", " and ".join(memory))

    head("Start to end", "The release, seconds", "Ours, seconds", "Times faster", "Peak memory")
    # Plain English needs no language detector, which takes time to load.
    for language, review in (("English", rows[0]), ("German", {"text": GERMAN})):
        path = write_reviews(folder / "row.csv", [review])
        runs = [
            [run_command(*version, "analyze", path)[1] for version in versions]
            for _ in range(ANALYZE_RUNS)
        ]
        compare(f"`analyze` on one {language} row", *map(median, zip(*runs, strict=True)))
    path = write_reviews(folder / "english.csv", rows)
    counts, seconds, memory = zip(
        *(time_scoring(*version, path) for version in versions), strict=True
    )
    if len(set(counts)) > 1:
        sys.exit(f"The two versions scored different numbers of reviews: {counts}")
    compare(f"`score` on {counts[0]:,} long English reviews", *seconds, *memory)
