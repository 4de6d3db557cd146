"""Configures gunicorn, which loads the site once and forks each web process from that.

Modules never become garbage, yet a full collection would spend over 100 ms of some request on
searching them. So they are frozen, which also keeps the forks' shared memory unwritten.
"""

import gc
import sys
from typing import Any

from django.db import connection
from django.urls import get_resolver

preload_app = True

_frozen_modules = 0


def on_starting(server: Any) -> None:
    if connection.vendor == "postgresql":  # A new connection would add 20 ms or more to each page.
        connection.settings_dict.update(CONN_MAX_AGE=300, CONN_HEALTH_CHECKS=True)
    gc.set_threshold(10_000)
    get_resolver().url_patterns  # noqa: B018  # This imports every view.
    freeze_new_modules()


def post_request(worker: Any, request: Any, environ: Any, response: Any) -> None:
    freeze_new_modules()


def freeze_new_modules() -> None:
    global _frozen_modules
    if len(sys.modules) > _frozen_modules:
        _frozen_modules = len(sys.modules)
        gc.collect()
        gc.freeze()
