from typing import Any

from celery.signals import after_task_publish
from django.conf import settings

from hotelplatform.celery import app
from hotelplatform.common.installation_lock import installation_lock
from hotelplatform.runs.workers.periodic_tasks import start_periodic_tasks
from hotelplatform.server.background import BackgroundCommand
from mlcore.errors import UserError


class Command(BackgroundCommand):
    help = "Keep the schedule with Celery beat, sync sources, and send replies, mail and webhooks."
    needs_database = False

    def handle(self, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise UserError("Beat needs REDIS_URL. Without Redis, `worker` keeps the schedule.")
        with installation_lock():
            start_periodic_tasks()
            after_task_publish.connect(_show_life)
            app.start(["--quiet", "beat"])


def _show_life(**details: Any) -> None:
    (settings.DATA_FOLDER / "beat").touch()  # The compose health check reads its age.
