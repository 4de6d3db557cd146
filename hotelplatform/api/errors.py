"""Turns every error of the API into a problem document, as RFC 9457 defines it."""

import logging
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from django.core.exceptions import ObjectDoesNotExist, SuspiciousOperation
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views import defaults
from rest_framework.exceptions import APIException, Throttled, ValidationError

from hotelplatform.registry.delegating import ModelProcessLost
from hotelplatform.web.pages import is_api
from mlcore.errors import UserError

logger = logging.getLogger(__name__)

CONTENT_TYPE = "application/problem+json"
MOST_ERRORS = 20


class Problem(APIException):
    def __init__(self, status: int, code: str, detail: str, **headers: str) -> None:
        super().__init__(detail, code)
        self.status_code, self.headers = status, headers


class BadParameters(ValidationError):
    """Reports errors in the query string. A plain ValidationError is about the body."""


def problem(status: int, code: str, detail: str, errors: Any = ()) -> dict[str, Any]:
    about = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status}
    return {**about, "code": code, "detail": _printable(detail), "errors": list(errors)}


def problem_response(status: int, code: str, detail: str) -> HttpResponse:
    return JsonResponse(problem(status, code, detail), status=status, content_type=CONTENT_TYPE)


def problem_of(error: UserError | APIException, within: str = "") -> dict[str, Any]:
    """Describe the error. `within` is a JSON Pointer to the part of the body being checked."""
    if isinstance(error, UserError):
        if not error.field:
            return problem(400, "refused", str(error))
        error = ValidationError({error.field: [str(error)]})
    if not isinstance(error, ValidationError):
        return problem(error.status_code, str(error.get_codes()), str(error.detail))
    errors, sentences = [], []
    for path, message in list(_flattened(error.detail, ()))[:MOST_ERRORS]:
        escaped = (step.replace("~", "~0").replace("/", "~1") for step in path)
        where = {"pointer": within + "".join(f"/{step}" for step in escaped)}
        if isinstance(error, BadParameters):
            where = {"parameter": path[0]}
        errors.append({**where, "code": message.code, "detail": _printable(message)})
        sentences.append(f"{'.'.join(path)}: {message}" if path else message)
    return problem(400, "invalid", " ".join(sentences[:3]), errors)


def handle_error(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    if isinstance(error, Http404 | ObjectDoesNotExist):  # The second: it was deleted meanwhile.
        error = Problem(404, "not_found", "There is no such object, or this key cannot reach it.")
    elif isinstance(error, SuspiciousOperation):  # Such as a form with thousands of fields.
        error = Problem(400, "parse_error", "The request has too many parts, or too large ones.")
    elif isinstance(error, OperationalError | InterfaceError):
        logger.error("Cannot use the database: %s", error)
        error = _unavailable("The database is not answering.")
    elif isinstance(error, ModelProcessLost):
        error = _unavailable(str(error))
    if not isinstance(error, UserError | APIException):
        return None
    body = problem_of(error)
    headers = dict(getattr(error, "headers", {}))
    if body["status"] == HTTPStatus.UNAUTHORIZED:
        headers["WWW-Authenticate"] = "Bearer"
    if isinstance(error, Throttled):
        headers["Retry-After"] = str(vars(error)["wait"])
    return JsonResponse(body, status=body["status"], content_type=CONTENT_TYPE, headers=headers)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_api(request):
        return problem_response(400, "parse_error", "The request cannot be read.")
    return defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_api(request):
        return problem_response(404, "not_found", "There is no such route. /api/docs/ lists them.")
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if is_api(request):
        return problem_response(
            500, "server_error", "The fault is ours. The server's log has more."
        )
    return defaults.server_error(request)


def _unavailable(detail: str) -> Problem:
    return Problem(503, "unavailable", detail, **{"Retry-After": "5"})


def _flattened(detail: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(detail, str):
        yield path, detail
        return
    for step, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        is_about_whole = step == "non_field_errors" or (
            isinstance(inner, str) and isinstance(step, int)
        )
        yield from _flattened(inner, path if is_about_whole else (*path, _printable(str(step))))


def _printable(text: str) -> str:
    """Shorten and repair a message, whose quoted input can be huge or hold half a character."""
    return text[:500].encode(errors="replace").decode()
