"""Times the pages and endpoints: python benchmarks/serving.py DATA_FOLDER

It builds a database of copied Ctrip reviews, as serving_data.py describes. With --keep, a later run
uses the same database, and grows it if --reviews is larger.
"""

import argparse
import datetime as dt
import http.client
import io
import json
import os
import random
import re
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from urllib.parse import quote, urlencode

import django
from serving_requests import EXPORTS, PAGES, POSTS
from tables import head, row

MIN_REQUESTS = 3
SECONDS_EACH = 2  # A slow address gets fewer requests.
EXPORTED_BYTES = 2000  # An export's header comes at once, so this waits for its first rows.
WARM_UP = ("/inbox/", "/portfolio/", "/markets/", "/api/v1/reviews/?q=warm") * 4


def prepare(data, size):
    from django.core.management import call_command
    from django.db import connection
    from serving_data import (
        add_market,
        adopt_scores,
        copy_hotels,
        fill_originals,
        gather_large_hotel,
        remove_posted,
    )

    from hotelplatform.accounts.models import Member
    from hotelplatform.hotels.models import Hotel
    from listings.models import Listing
    from reviews.figures.totals.renewing import renew_figures
    from reviews.indexes.segments import build_search_index
    from reviews.models import Review

    call_command("migrate", verbosity=0)
    if not Member.objects.exists():
        fill_originals(data)
    if not Listing.objects.filter(hotel__isnull=False).exists():
        add_market(data)
    remove_posted()
    if adopt_scores() + copy_hotels(size) and connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")
    print(f"The largest hotel has {gather_large_hotel().review_set.count():,} reviews.")
    print(f"{Review.objects.count():,} scored reviews at {Hotel.objects.count():,} hotels.")
    for name, work in (
        ("The nightly job", lambda: call_command("score", stdout=io.StringIO())),
        # A whole server does these two by itself.
        ("Indexing them for search", lambda: build_search_index(quiet_for=dt.timedelta())),
        ("Adding up the figures", lambda: renew_figures(Member.objects.get().organisation)),
    ):
        started = time.perf_counter()
        work()
        print(f"{name} took {time.perf_counter() - started:.0f} s.", flush=True)


def signed_in():
    from django.test import Client

    from hotelplatform.accounts.keys import create_api_key
    from hotelplatform.accounts.models import ApiKey, Member
    from hotelplatform.events.models import Webhook

    member, browser = Member.objects.get(), Client()
    browser.force_login(member.user)
    ApiKey.objects.all().delete()
    secret, token = create_api_key(member.organisation), secrets.token_hex(16)
    Webhook.objects.create(
        organisation=member.organisation, key=ApiKey.objects.get(), types=[], enabled=False
    )
    return {
        "Cookie": f"sessionid={browser.cookies['sessionid'].value}; csrftoken={token}",
        "X-CSRFToken": token,
        "Authorization": f"Bearer {secret}",
    }


def filled(template, values):
    if isinstance(template, str):
        return template.format(**values)
    if isinstance(template, list):
        return [filled(item, values) for item in template]
    return {name: filled(item, values) for name, item in template.items()}


def milliseconds(port, headers, address, values):
    path, body = quote(filled(address, values), safe="/?&="), None
    if address in POSTS and address.startswith("/api/"):
        body = json.dumps(filled(POSTS[address], values))
        headers = headers | {"Content-Type": "application/json"}
    elif address in POSTS:
        body = urlencode(filled(POSTS[address], values))
        headers = headers | {"Content-Type": "application/x-www-form-urlencoded", "HX-Request": "1"}
    elif address == "/metrics":
        headers = {"Authorization": f"Bearer {os.environ['HOTELPLATFORM_METRICS_TOKEN']}"}
    started, server = time.perf_counter(), http.client.HTTPConnection("127.0.0.1", port)
    server.request("POST" if body else "GET", path, body, headers)
    with server.getresponse() as response:
        response.read(EXPORTED_BYTES if address in EXPORTS else None)
        spent = time.perf_counter() - started
    server.close()
    if response.status not in (200, 201):
        raise http.client.HTTPException(f"It answered {response.status}")
    return 1000 * spent


def timings(send, count, warm_up):
    """Return the time of the first request, and those of the ones after the warm-up."""
    first, *_ = [send() for _ in range(warm_up)]
    times = []
    while len(times) < MIN_REQUESTS or (len(times) < count and sum(times) < 1000 * SECONDS_EACH):
        times.append(send())
    return first, times


def measure(port, only, count):
    from serving_draws import drawer

    headers, draw, slowest, failed = signed_in(), drawer(random.Random(0)), [], []

    def send(address):
        return milliseconds(port, headers, address, draw())

    for address in WARM_UP:  # Both web processes load their code.
        send(address)
    head("Request", "Median", "95th percentile", "First, if much slower")
    for address in (*PAGES, *EXPORTS, *POSTS):
        name = f"POST {address}" if address in POSTS else address
        if not re.search(only, name):
            continue
        try:
            # A POST may need a model, which each process loads.
            first, times = timings(partial(send, address), count, 12 if address in POSTS else 2)
        except http.client.HTTPException as error:
            row(name, error, "", "")
            failed.append(name)
            continue
        median = statistics.median(times)
        slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
        cold = f"{first:.0f} ms" if first > max(2 * median, 100) else ""
        row(name, f"{median:.0f} ms", f"{slow:.0f} ms", cold)
        slowest.append((slow, name))
    print("\nSlowest:", *(f"{name} {ms:.0f} ms" for ms, name in sorted(slowest)[:-11:-1]), sep="\n")
    if failed:
        sys.exit(f"These failed: {', '.join(failed)}")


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
    parser.add_argument("--requests", type=int, default=20, help="of each kind")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {
            "DJANGO_SETTINGS_MODULE": "hotelplatform.settings",
            "HOTELPLATFORM_DATA": str(arguments.keep or folder),
            "HOTELPLATFORM_API_RATE": "1000000",
            "HOTELPLATFORM_METRICS_TOKEN": secrets.token_hex(16),
            "DATABASE_URL": arguments.postgres or "",
            "REDIS_URL": "",
        }
        django.setup()
        main(arguments)
