from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import resolve_url

Handler = Callable[[HttpRequest], HttpResponse]

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def content_security_policy(handler: Handler) -> Handler:
    def guarded(request: HttpRequest) -> HttpResponse:
        response = handler(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return guarded


def whole_page_login(handler: Handler) -> Handler:
    """Once a session has ended, htmx would put the login page inside the one that is open."""

    def reloading(request: HttpRequest) -> HttpResponse:
        response = handler(request)
        target = urlsplit(response.get("Location", "")).path
        if "HX-Request" in request.headers and target == resolve_url(settings.LOGIN_URL):
            return HttpResponse(headers={"HX-Refresh": "true"})
        return response

    return reloading
