"""Times train_offers and what-if: python benchmarks/offers_speed.py DATA_FOLDER"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict
from pathlib import Path
from statistics import median

from installations import MARKET, Installation
from markets import read_market
from tables import head, row

SIZES = (5000, 40_000)
MANCHESTER = "listings/manchester-2023.csv.gz"
STARTS, SETTLING_SECONDS = 3, 3
EDITS = 40
WHAT_IF = f"""
import time
from listings.models import Listing
from listings.positioning.whatif import what_if
seconds = []
for listing in Listing.objects.order_by("external_id")[:{EDITS + 1}]:
    started = time.perf_counter()
    what_if(listing, {{"description": "Newly painted. " + listing.description, "price": 99}})
    seconds.append(time.perf_counter() - started)
print(seconds[0], max(seconds[1:]))
"""


def pooled(data):
    """Return the shuffled listings of every snapshot, since none has 40,000 alone."""
    rows = []
    for path in sorted((data / "listings").glob("*-20??.csv.gz")):
        name = path.name.partition(".")[0]
        for offer, outcome in zip(*read_market(data, name), strict=True):
            values = asdict(offer) | asdict(outcome) | {"id": f"{name}-{offer.external_id}"}
            rows.append(values)
    random.Random(0).shuffle(rows)
    return rows


def measure(name, file, folder):
    installation = Installation(folder)
    run = installation.run
    listings = json.loads(run("import_listings", file.resolve(), *MARKET, "--json"))["created"]
    started = time.perf_counter()
    training = installation.start("train_offers", *MARKET, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(training.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        sys.exit("Training failed.")
    first, slowest = map(float, run("shell", "--no-imports", "--command", WHAT_IF).split())
    memory = f"{usage.ru_maxrss / 2**20:.1f} GB"
    times = f"{seconds:.0f} s", f"{usage.ru_utime + usage.ru_stime:.0f} s"
    row(name, f"{listings:,}", *times, memory, f"{first:.1f} s", f"{slowest:.2f} s")


def first_what_if(installation, offer):
    """Time it through the API of a server that has just started, and has answered other calls."""
    with installation.serving("--web-only") as (_, api):
        for _ in range(20):
            api.get("hotels/")
        time.sleep(SETTLING_SECONDS)
        edit = {"description": "Newly painted, with a new kitchen.", "price": 99}
        return api.post(f"offers/{offer}/what-if/", json=edit).elapsed.total_seconds()


def print_against_release(versions):
    """Each version is an installation, and the id of its offer."""
    runs = [[first_what_if(*version) for version in versions] for _ in range(STARTS)]
    theirs, ours = map(median, zip(*runs, strict=True))
    head("In a fresh server", "The release, seconds", "Ours, seconds", "Times faster")
    row("The first what-if", f"{theirs:.1f}", f"{ours:.1f}", f"{theirs / ours:.1f}")


def print_by_size(data, scratch):
    head(
        "Market",
        "Listings",
        "Training",
        "Processor time",
        "Peak memory",
        "First what-if",
        f"Slowest of {EDITS} more",
    )
    measure("Manchester", data / MANCHESTER, scratch / "manchester")
    rows = pooled(data)
    for size in SIZES:
        lines = (json.dumps(listing, default=str) + "\n" for listing in rows[:size])
        (scratch / f"{size}.jsonl").write_text("".join(lines))
    del rows
    for size in SIZES:
        measure("Pooled", scratch / f"{size}.jsonl", scratch / str(size))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--release", type=Path, help="only compare with the source in this folder")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if release := arguments.release:
            both = (
                Installation(Path(name, "release"), release.resolve()),
                Installation(Path(name, "ours")),
            )
            listings = arguments.data / MANCHESTER
            print_against_release([(each, each.add_offer(listings)) for each in both])
        else:
            print_by_size(arguments.data, Path(name))
