"""Trains and measures the offer models: python benchmarks/offers.py LISTINGS_FILE..."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def measure(files: list[Path], folder: str) -> None:
    env = {**os.environ, "HOTELPLATFORM_DATA": folder, "DATABASE_URL": "", "REDIS_URL": ""}

    def run(*arguments: str) -> bytes:
        return subprocess.check_output([sys.executable, "-m", "hotelplatform", *arguments], env=env)

    run("migrate")
    run("create_org", "benchmark")
    print(
        "| Market | Task | Listings | Rate | AUC | 95% interval | Training |\n" + "|---" * 7 + "|"
    )
    for file in files:
        name = file.name.partition(".")[0]
        market = ("--org=benchmark", f"--market={name}")
        run("import_listings", str(file), *market)
        started = time.perf_counter()
        card = json.loads(run("train_offers", *market))
        seconds = time.perf_counter() - started
        for task, found in card["metrics"].items():
            low, high = found["auc_interval"]
            print(
                f"| {name} | {task} | {found['listings']:,} | {found['rate']:.0%} "
                f"| {found['auc']:.2f} | {low:.2f} to {high:.2f} | {seconds:.0f} s |"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    with tempfile.TemporaryDirectory() as scratch:
        measure(parser.parse_args().files, scratch)
