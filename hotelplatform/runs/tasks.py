from typing import Any

from celery.signals import worker_ready

from hotelplatform.celery import app
from hotelplatform.runs.jobs import QUEUES
from hotelplatform.runs.messages import resend
from hotelplatform.runs.services import start_night_if_due
from hotelplatform.runs.worker import work_once


def work(queue: str) -> None:
    if work_once(queue):
        resend(queue, most=1)


def sweep() -> None:
    """Send again what a lost message or a dead worker left behind; catch up on a missed night."""
    for queue in QUEUES:
        resend(queue)
    start_night_if_due()


def sweep_on_start(**details: Any) -> None:
    app.send_task("sweep")


app.task(work, name="work")
app.task(start_night_if_due, name="nightly")
app.task(sweep, name="sweep")
worker_ready.connect(sweep_on_start)
