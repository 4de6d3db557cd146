"""Times import_reviews: python benchmarks/imports.py DATA_FOLDER [--postgres URL]"""

import argparse
import csv
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

from tables import head, row

PROGRAM = [sys.executable, "-m", "hotelplatform"]
FILES = (("ctrip", 1), ("ctrip", 10), ("tripadvisor", 4))  # Each copy has hotels of its own.


def write_copies(data, name, copies, path):
    with path.open("w", encoding="utf-8", newline="") as out:
        for copy in range(copies):
            with gzip.open(
                data / f"reviews/{name}.csv.gz", "rt", encoding="utf-8", newline=""
            ) as file:
                reader = csv.DictReader(file)
                writer = csv.DictWriter(out, reader.fieldnames)
                if not copy:
                    writer.writeheader()
                writer.writerows(
                    review | {"hotel": f"{review['hotel']} {copy}"} for review in reader
                )


def measure(path, organisation, env):
    """Return the counts, the rows a second including start-up, and the peak memory in MB."""
    started = time.perf_counter()
    command = [*PROGRAM, "import_reviews", str(path), f"--org={organisation}", "--json"]
    process = subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    counts = json.loads(process.stdout.read())
    usage = os.wait4(process.pid, 0)[2]
    return counts, counts["rows"] / (time.perf_counter() - started), usage.ru_maxrss / 1024


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--postgres", metavar="URL", help="a throwaway database, which it fills")
    arguments = parser.parse_args()
    databases = {"SQLite": ""} | ({"Postgres": arguments.postgres} if arguments.postgres else {})
    head("Reviews", "Rows", "Database", "Rows a second", "Peak memory", "The same file again")
    with tempfile.TemporaryDirectory() as folder:
        for name, copies in FILES:
            write_copies(arguments.data, name, copies, path := Path(folder) / "reviews.csv")
            for database, url in databases.items():
                env = os.environ | {
                    "HOTELPLATFORM_DATA": folder,
                    "DATABASE_URL": url,
                    "REDIS_URL": "",
                }
                organisation = uuid.uuid4().hex
                for setup in (["migrate"], ["create_org", organisation]):
                    subprocess.check_output([*PROGRAM, *setup], env=env)
                counts, rate, memory = measure(path, organisation, env)
                repeated, again, _ = measure(path, organisation, env)
                if repeated["unchanged"] != counts["created"] + counts["unchanged"]:
                    sys.exit(f"The second import changed something: {repeated}")
                row(
                    name,
                    f"{counts['rows']:,}",
                    database,
                    f"{rate:,.0f}",
                    f"{memory:.0f} MB",
                    f"{again:,.0f}",
                )
