"""Answers the health probes of a load balancer, and the scrapes of Prometheus."""

import os
from collections.abc import Callable

import redis
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import Error as DatabaseError
from django.db import connection
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest

from hotelplatform.common.commands import is_migrated
from hotelplatform.server.metrics import WorkCollector


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    if _passes(_database_answers):
        return HttpResponse("ok", content_type="text/plain")
    return HttpResponse("no database", content_type="text/plain", status=503)


@login_not_required
def readyz(request: HttpRequest) -> HttpResponse:
    checks = {
        "database": _database_answers,
        "migrations": is_migrated,
        "data_folder": lambda: os.access(settings.MEDIA_ROOT, os.W_OK),
        **({"redis": _redis_answers} if settings.REDIS_URL else {}),
    }
    results = {name: _passes(check) for name, check in checks.items()}
    return JsonResponse(results, status=200 if all(results.values()) else 503)


@login_not_required
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise Http404
    given = request.headers.get("Authorization", "")
    if not constant_time_compare(given, f"Bearer {settings.METRICS_TOKEN}"):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    registry = CollectorRegistry()
    registry.register(WorkCollector())
    return HttpResponse(generate_latest(registry), CONTENT_TYPE_LATEST)


def _passes(check: Callable[[], bool]) -> bool:
    try:
        return check()
    except (DatabaseError, redis.RedisError):
        return False


def _database_answers() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return True


def _redis_answers() -> bool:
    with redis.Redis.from_url(
        settings.REDIS_URL, socket_timeout=2, socket_connect_timeout=2
    ) as broker:
        return bool(broker.ping())
