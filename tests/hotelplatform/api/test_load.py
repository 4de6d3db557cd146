import json
import random
import threading
import time
import urllib.error
import urllib.request
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from hotelplatform.runs.workers.chunks import work_once
from reviews.models import Review, Score
from tests.hotelplatform.api.test_events import read

REVIEWS, BATCH = 50_000, 250


@pytest.mark.skipif(connection.vendor != "postgresql", reason="needs TEST_DATABASE_URL")
def test_50000_reviews_from_four_threads_with_repeats(
    transactional_db, live_server, api, inn, drain
):
    """Half have no id, so only the Idempotency-Key keeps them from doubling."""
    statuses, pushed = Counter(), threading.Event()

    def push(number):
        reviews = [
            {"hotel": inn, "text": f"Clean room {n % 20}", "external_id": f"{number}-{n}" * (n % 2)}
            for n in range(BATCH)
        ]
        headers = {"Authorization": f"Bearer {api.key}", "Content-Type": "application/json"}
        request = urllib.request.Request(
            f"{live_server.url}/api/v1/reviews/batch/",
            json.dumps({"reviews": reviews}).encode(),
            headers | {"Idempotency-Key": str(number)},
        )
        while True:
            try:
                with urllib.request.urlopen(request, timeout=300) as response:
                    statuses[response.headers["Idempotent-Replayed"]] += 1
                    return [item["id"] for item in json.load(response)["results"]]
            except urllib.error.HTTPError as error:
                assert error.code == 409
                time.sleep(0.1)

    def work():
        while not pushed.is_set():
            work_once("scoring") or time.sleep(0.05)
        connection.close()

    numbers, rng = range(REVIEWS // BATCH), random.Random(0)
    # A repeat follows close behind, so that some meet their first request in flight.
    requests = sorted([*numbers, *numbers[::3]], key=lambda number: number + 4 * rng.random())
    events, cursor = [], 0
    with ThreadPoolExecutor(1) as worker, ThreadPoolExecutor(4) as clients:
        working, answers = worker.submit(work), []
        try:
            for answer in clients.map(push, requests):
                answers.append(answer)
                new, cursor = read(api, cursor, type="reviews.scored")
                events += new
        finally:
            pushed.set()
    working.result()
    drain()
    events += read(api, cursor, type="reviews.scored")[0]

    ids = sorted({pk for answer in answers for pk in answer})
    assert statuses["true"] == len(numbers[::3])
    assert len(ids) == Review.objects.count() == Score.objects.count() == REVIEWS
    assert sorted(pk for event in events for pk in event["data"]["reviews"]) == ids
