"""Sets every response's security and cache headers, and adjusts Django's redirects."""

from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.middleware.common import CommonMiddleware
from django.shortcuts import resolve_url

Handler = Callable[[HttpRequest], HttpResponse]

PROBES = ("/healthz", "/readyz", "/metrics")
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


class _SameRequestThere(HttpResponsePermanentRedirect):
    status_code = 308


class Common(CommonMiddleware):
    # After a 301 to add the slash, a client would turn its POST into a GET, and see a 200.
    response_redirect_class = _SameRequestThere

    def process_request(self, request: HttpRequest) -> HttpResponsePermanentRedirect | None:
        # This would refuse an unknown host, and probes ask by address or by a service's name.
        return None if request.path in PROBES else super().process_request(request)


def content_security_policy(handler: Handler) -> Handler:
    def guarded(request: HttpRequest) -> HttpResponse:
        response = handler(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return guarded


def never_stored(handler: Handler) -> Handler:
    """Forbid caching, or Back would show a label since corrected or a review since deleted."""

    def uncached(request: HttpRequest) -> HttpResponse:
        response = handler(request)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return uncached


def leads_to_login(response: HttpResponse) -> bool:
    return urlsplit(response.get("Location", "")).path == resolve_url(settings.LOGIN_URL)


def whole_page_login(handler: Handler) -> Handler:
    """Reload the page once its session has ended, or htmx would put the login page inside it."""

    def reloading(request: HttpRequest) -> HttpResponse:
        response = handler(request)
        if "HX-Request" in request.headers and leads_to_login(response):
            return HttpResponse(headers={"HX-Refresh": "true"})
        return response

    return reloading
