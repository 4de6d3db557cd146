import logging
import os
import signal
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.db import connection

from hotelplatform.celery import SCHEDULE_QUEUE, app
from hotelplatform.runs.jobs import QUEUES
from hotelplatform.runs.workers.local import work_forever
from hotelplatform.server.background import BackgroundCommand
from hotelplatform.server.supervisor import work_on_gpus
from mlcore.inference.gpu import visible_gpus, wanted_device


class Command(BackgroundCommand):
    help = "Do background work: a Celery worker with REDIS_URL, else the local worker and schedule."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--queue", choices=QUEUES, action="append", help="default: both")
        parser.add_argument("--name", default=f"worker{os.getpid()}", help="its name in Celery")

    def handle(self, queue: list[str] | None, name: str, **options: Any) -> None:
        queues = queue or QUEUES
        logging.getLogger("hotelplatform").setLevel(logging.INFO)
        if wanted_device() == "cuda" and len(gpus := visible_gpus()) > 1:
            work_on_gpus(gpus, name, queues)
        elif settings.REDIS_URL:
            connection.close()  # The forked child must open its own.
            served = ",".join([*queues, SCHEDULE_QUEUE])
            app.worker_main(["--quiet", "worker", "-Q", served, "-n", f"{name}@%h"])
        else:
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            with suppress(KeyboardInterrupt):
                work_forever(queues)
