"""Short work that is owed to the outside, such as mail. settings.ERRANDS lists it."""

import logging

from django.conf import settings
from django.db import connection
from django.utils.module_loading import import_string

logger = logging.getLogger(__name__)


def run_errands() -> None:
    for name in settings.ERRANDS:
        try:
            import_string(name)()
        except Exception:  # What is owed stays in the database, for the next round.
            logger.exception("%s failed", name)
            connection.close()
