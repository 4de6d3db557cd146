"""Times every page and endpoint about reviews: python benchmarks/serving.py DATA_FOLDER

It builds a database of copied Ctrip reviews, as serving_data.py describes. With --keep, a later run
uses the same database, and grows it if --reviews is larger.
"""

import argparse
import datetime as dt
import http.client
import io
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import django
from tables import head, row

MIN_REQUESTS = 3
SECONDS_EACH = 5  # A slow address gets fewer requests.


def prepare(data, size):
    from django.core.management import call_command
    from django.db import connection
    from serving_data import adopt_scores, copy_hotels, fill_originals, gather_large_hotel

    from hotelplatform.accounts.models import Member
    from hotelplatform.hotels.models import Hotel
    from reviews.indexes.segments import build_search_index
    from reviews.models import Review

    call_command("migrate", verbosity=0)
    if not Member.objects.exists():
        fill_originals(data)
    if adopt_scores() + copy_hotels(size) and connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")
    print(f"The largest hotel has {gather_large_hotel().review_set.count():,} reviews.")
    print(f"{Review.objects.count():,} scored reviews at {Hotel.objects.count():,} hotels.")
    for name, work in (
        ("Indexing them for search", lambda: build_search_index(quiet_for=dt.timedelta())),
        ("The nightly job", lambda: call_command("score", stdout=io.StringIO())),
    ):
        started = time.perf_counter()
        work()
        print(f"{name} took {time.perf_counter() - started:.0f} s.", flush=True)


def signed_in():
    from django.test import Client

    from hotelplatform.accounts.keys import create_api_key
    from hotelplatform.accounts.models import Member

    member, browser = Member.objects.get(), Client()
    browser.force_login(member.user)
    return {
        "Cookie": f"sessionid={browser.cookies['sessionid'].value}",
        "Authorization": f"Bearer {create_api_key(member.organisation)}",
        "Content-Type": "application/json",
    }


def milliseconds(port, headers, path, body):
    started, server = time.perf_counter(), http.client.HTTPConnection("127.0.0.1", port)
    server.request("POST" if body else "GET", path, body, headers)
    response = server.getresponse()
    response.read()
    server.close()
    if response.status not in (200, 201):
        sys.exit(f"{path} answered {response.status}")
    return 1000 * (time.perf_counter() - started)


def measure(port, only, count):
    from serving_requests import requests

    headers, rng, slowest = signed_in(), random.Random(0), []
    head("Request", "Median", "95th percentile")
    for name, draw in requests(rng).items():
        if not re.search(only, name):
            continue
        for _ in range(20 if draw()[1] else 3):  # Both web processes load what they need.
            milliseconds(port, headers, *draw())
        times = []
        while len(times) < MIN_REQUESTS or (
            len(times) < count and sum(times) < 1000 * SECONDS_EACH
        ):
            times.append(milliseconds(port, headers, *draw()))
        slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
        row(name, f"{statistics.median(times):.0f} ms", f"{slow:.0f} ms")
        slowest.append((slow, name))
    print("\nSlowest:", *(f"{name} {ms:.0f} ms" for ms, name in sorted(slowest)[:-6:-1]), sep="\n")


def main(arguments):
    prepare(arguments.data, arguments.reviews)
    command = [sys.executable, "-m", "hotelplatform", "serve", "--web-only", "--port=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = int(server.stdout.readline().rstrip("/\n").rpartition(":")[2])
            measure(port, arguments.only, arguments.requests)
        finally:
            server.terminate()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("postgres", nargs="?", help="the URL of a throwaway database, else SQLite")
    parser.add_argument("--reviews", type=int, default=640_000)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the installation")
    parser.add_argument("--only", default="", help="a regular expression for the requests' names")
    parser.add_argument("--requests", type=int, default=40, help="of each kind")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {
            "DJANGO_SETTINGS_MODULE": "hotelplatform.settings",
            "HOTELPLATFORM_DATA": str(arguments.keep or folder),
            "HOTELPLATFORM_API_RATE": "1000000",
            "DATABASE_URL": arguments.postgres or "",
            "REDIS_URL": "",
        }
        django.setup()
        main(arguments)
