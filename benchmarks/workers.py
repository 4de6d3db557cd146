"""Shows how far Postgres and the chunk queue carry: .ci/with-services python -m benchmarks.workers

Real Celery workers score with a model that only sleeps, so that a small machine can stand in for
many. The sleep must be long enough for the machine's cores to keep up with all of the workers.
"""

import argparse
import gc
import multiprocessing
import os
import statistics
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import django

from benchmarks.tables import head, row

HOTELS = 10  # Those of each chunk. The feed gets an event for each.
TEXT = "房间很干净，前台服务热情周到，早餐种类丰富，就是隔音不太好，晚上能听到走廊的声音。"


class SleepingModel:
    """Finds as much in each review as the bundled model does in a usual one."""

    def __init__(self, seconds):
        self.seconds = seconds

    def predict(self, readings, languages=None):
        from mlcore.sentiment.results import Analysis, Opinion, Problem, Topic

        time.sleep(self.seconds)
        opinions = [Opinion(aspect, "positive", 0, 5) for aspect in ("room", "service", "food")]
        topics = [Topic("breakfast", "food", "positive", 15, 21)]
        problems = [Problem("noise_inside", 22, 29)]
        return [Analysis("zh", 2.0, opinions, topics, problems) for _ in readings]


def instrument(seconds, log):
    """Put the sleeping model in place, and log each chunk's start, end and time under the lock."""
    from django.db import transaction

    from hotelplatform.accounts.models import Organisation
    from reviews.scoring import chunks, jobs

    score, lock, started = jobs.score_reviews, Organisation.lock, []

    def score_reviews(*arguments):
        started.append(time.time())
        return score(*arguments)

    def timed_lock(organisation):
        lock(organisation)
        if started:
            start, locked = started.pop(), time.time()

            def record():
                with log.open("a") as file:
                    file.write(f"{start} {time.time()} {time.time() - locked}\n")

            transaction.on_commit(record)

    chunks.bundled_model = lambda: SleepingModel(seconds)
    jobs.score_reviews, Organisation.lock = score_reviews, timed_lock


def add_organisation(slug, chunks):
    """Store one chunk of reviews, and have Postgres copy it."""
    from django.db import connection

    from hotelplatform.accounts.models import Organisation
    from hotelplatform.hotels.models import Hotel
    from hotelplatform.runs.jobs import CHUNK_SIZE
    from reviews.models import Review

    organisation = Organisation.objects.create(slug=slug, name=slug)
    hotels = [Hotel.objects.create(organisation=organisation, name=n) for n in range(HOTELS)]
    seeds = Review.objects.bulk_create(
        Review(organisation=organisation, hotel=hotel, text=TEXT, language="zh") for hotel in hotels
    )
    columns = ", ".join(f'"{field.column}"' for field in Review._meta.fields[1:])
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO reviews_review ({columns}) SELECT {columns} "
            "FROM generate_series(2, %s) AS copy, reviews_review WHERE id = ANY(%s) ORDER BY copy",
            [chunks * CHUNK_SIZE // HOTELS, [seed.pk for seed in seeds]],
        )
    return organisation


@contextmanager
def working(log):
    """Yield a function that brings the number of Celery workers up to what it is given."""
    from django.core.management import call_command
    from django.db import connection

    from hotelplatform.celery import app

    processes = []

    def work(number):
        with log.open("a") as file:
            os.dup2(file.fileno(), 1)
            os.dup2(file.fileno(), 2)
        call_command("worker", "--queue=scoring", f"--name=sleeper{number}")

    def grow_to(count):
        connection.close()
        for number in range(len(processes), count):
            processes.append(
                multiprocessing.get_context("fork").Process(target=work, args=[number])
            )
            processes[-1].start()
        while len(app.control.ping(timeout=5, limit=count)) < count:
            assert all(process.is_alive() for process in processes), log.read_text()

    try:
        yield grow_to
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            process.join()


def measure(name, organisations, chunks, log):
    """Return the chunks a second, from the request to the last score, and each one's lock time."""
    from django.db import connection, transaction

    from hotelplatform.runs.jobs import CHUNK_SIZE
    from hotelplatform.runs.models import Run
    from hotelplatform.runs.services import request_run
    from reviews.models import Score

    added = [add_organisation(f"{name}-{n}", chunks // organisations) for n in range(organisations)]
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    log.write_text("")
    requested = time.time()
    with transaction.atomic():
        for organisation in added:
            request_run(organisation, "score_reviews")
    while Run.objects.filter(finished_at=None).exists():
        time.sleep(0.5)
    times = [list(map(float, line.split())) for line in log.read_text().splitlines()]
    assert Score.objects.filter(organisation__in=added).count() == chunks * CHUNK_SIZE
    return chunks / (max(end for _, end, _ in times) - requested), [held for _, _, held in times]


def main(arguments, folder):
    os.environ.update(
        DJANGO_SETTINGS_MODULE="hotelplatform.settings",
        HOTELPLATFORM_DATA=str(folder),
        DATABASE_URL=os.environ["TEST_DATABASE_URL"],
        REDIS_URL=os.environ["TEST_REDIS_URL"],
        HOTELPLATFORM_MODEL_IDLE_SECONDS="0",
    )
    gc.set_threshold(50_000)  # As the `hotelplatform` command does.
    django.setup()
    from django.core.management import call_command

    from hotelplatform.common.plugins import import_plugins
    from hotelplatform.runs.nights import start_night_if_due

    import_plugins()  # Once, so that the workers share them.
    call_command("migrate", verbosity=0)
    start_night_if_due()  # Now, or it would start in the middle of a measurement.
    instrument(arguments.sleep, log := folder / "times")
    head("Workers", "Organisations", "Chunks a second", "Against one worker", "Lock per chunk")
    alone = None
    with working(folder / "log") as grow_to:
        for workers in sorted({1, *arguments.workers}):
            grow_to(workers)
            for organisations in sorted({1, workers}):
                name, chunks = f"w{workers}-{organisations}", workers * arguments.rounds
                rate, held = measure(name, organisations, chunks, log)
                alone = alone or rate
                lock = f"{1000 * statistics.median(held):.0f} ms"
                row(workers, organisations, f"{rate:.2f}", f"{rate / alone:.1f}x", lock)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, nargs="+", default=[4, 16, 32])
    parser.add_argument("--sleep", type=float, default=10, help="seconds for each chunk")
    parser.add_argument("--rounds", type=int, default=4, help="chunks for each worker")
    with tempfile.TemporaryDirectory() as name:
        main(parser.parse_args(), Path(name))
