"""Measures the memory of all of `serve`'s processes, on Linux: python benchmarks/memory.py DATA"""

import argparse
import re
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from installations import ORG, Installation
from tables import head, row

TEXTS = ["The staff were lovely, but the room was dirty. " * 20, "房间很干净，就是太吵。" * 20]
MAPPING = re.compile(r" (/.*)\n(?:.*\n)*?Rss: +(\d+).*\n(?:.*\n)*?Anonymous: +(\d+)")
ROUNDS = 12


def family(pid):
    yield pid
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in children.read_text().split():
            yield from family(child)


def gigabytes(server):
    """Return its processes' resident memory: added up, counted once, and that without files.

    A file's pages count in full, even if other programs share them.
    """
    added, anonymous, files = 0, 0, Counter()
    for pid in family(server.pid):
        rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
        added += int(re.search(r"^Rss: +(\d+)", rollup, re.MULTILINE)[1])
        anonymous += int(re.search(r"^Pss_Anon: +(\d+)", rollup, re.MULTILINE)[1])
        mapped = Counter()
        for name, resident, written in MAPPING.findall(Path(f"/proc/{pid}/smaps").read_text()):
            mapped[name] += int(resident) - int(written)
        files |= mapped
    return added / 2**20, (anonymous + files.total()) / 2**20, anonymous / 2**20


def measure(installation, offer, reviews):
    def use_models(_):
        api.post("analyze/", json={"texts": TEXTS})
        api.post(f"offers/{offer}/what-if/", json={"price": 99})

    def show(state, seconds=0):
        samples, end = [gigabytes(server)], time.monotonic() + seconds
        while time.monotonic() < end:
            time.sleep(0.25)
            samples.append(gigabytes(server))
        row(state, *(f"{max(figure):.2f} GB" for figure in zip(*samples, strict=True)))

    installation.run("score")
    head("State, at its peak", "Added up", "With shared pages counted once", "Without mapped files")
    with installation.serving() as (server, api), ThreadPoolExecutor(4) as clients:
        show("Idle", 10)
        installation.run("import_reviews", reviews.resolve(), ORG, "--hotel=Scored")
        hotel = api.get("hotels/").json()["results"][0]["id"]
        api.post("reviews/", json={"hotel": hotel, "text": "Sending a review starts a run."})
        while not api.get("reviews/?sentiment=negative").json()["results"]:
            time.sleep(0.5)
        show("Scoring", 10)
        calls = clients.map(use_models, range(ROUNDS))
        show("Scoring, while the API also answers `analyze/` and what-if edits", 15)
        list(calls)
        assert api.get("reviews/?status=pending").json()["results"], "Scoring ended too soon."


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        installation = Installation(Path(folder, "data"))
        offer = installation.add_offer(data / "listings/manchester-2023.csv.gz")
        measure(installation, offer, data / "reviews/tripadvisor.csv.gz")
