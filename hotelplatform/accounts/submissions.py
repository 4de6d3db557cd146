"""Makes every form safe to send twice: the second request gets the first one's answer.

Django masks its CSRF token anew for each page, so two requests with the same body come from the
same page, and a freshly loaded page makes a new submission. An answer can hold a new API key or a
session, so it is encrypted under a key derived from that body, which is never stored.
"""

import base64
import datetime as dt
import json
import time
from typing import Any

from cryptography.fernet import Fernet
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from hotelplatform.accounts.models import Submission
from hotelplatform.web.middleware import Handler, leads_to_login
from hotelplatform.web.pages import SecretPage, identify_upload, is_api, is_partial

KEPT_FOR = dt.timedelta(days=30)  # Longer than a login, whose end makes its pages' forms invalid.
DOUBLE_CLICK = dt.timedelta(seconds=10)
PATIENCE = dt.timedelta(minutes=1)
POLL_SECONDS = 0.1


def submit_once(handler: Handler) -> Handler:
    """Run a form's view once. This must wrap the session middleware, to see the cookies it sets."""

    def once(request: HttpRequest) -> HttpResponse:
        if not _is_form(request):
            return handler(request)
        fingerprint = _fingerprint(request)
        cipher = Fernet(base64.urlsafe_b64encode(_derived("key", fingerprint)))
        digest = _derived("digest", fingerprint).hex()
        while True:
            submission, is_first = Submission.objects.get_or_create(digest=digest)
            if is_first:
                break
            if submission.answer:
                return _replay(request, json.loads(cipher.decrypt(submission.answer)))
            if timezone.now() - submission.sent_at > PATIENCE:
                reason = _("This form was already sent. Check the result before you send it again.")
                return render(request, "refused.html", {"reason": reason}, status=409)
            time.sleep(POLL_SECONDS)
        response = handler(request)
        stored = Submission.objects.filter(pk=submission.pk)
        if _was_accepted(response):
            answer = json.dumps(_answer(request, response))
            stored.update(answer=cipher.encrypt(answer.encode()).decode())
        else:
            stored.delete()
        return response

    return once


def delete_old_submissions() -> None:
    Submission.objects.filter(sent_at__lt=timezone.now() - KEPT_FOR).delete()


def _is_form(request: HttpRequest) -> bool:
    # The API has its Idempotency-Key. An htmx form stays on its page, and is sent again on purpose.
    if request.method != "POST" or is_api(request) or is_partial(request):
        return False
    return "csrfmiddlewaretoken" in request.POST


def _was_accepted(response: HttpResponse) -> bool:
    """Say whether the form took effect. If it did not, its request may run again."""
    is_redirect = isinstance(response, HttpResponseRedirect)
    return isinstance(response, SecretPage) or (is_redirect and not leads_to_login(response))


def _fingerprint(request: HttpRequest) -> str:
    """Describe what was sent. The raw body will not do, as an upload's boundary is random."""
    uploads = request.FILES.lists()
    files = [(field, *identify_upload(file)) for field, sent in uploads for file in sent]
    return json.dumps([request.get_full_path(), sorted(request.POST.lists()), files])


def _derived(purpose: str, value: str) -> bytes:
    return salted_hmac(f"submission {purpose}", value, algorithm="sha256").digest()


def _browser(request: HttpRequest) -> str:
    names = (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)
    return _derived("browser", json.dumps([request.COOKIES.get(name) for name in names])).hex()


def _answer(request: HttpRequest, response: HttpResponse) -> dict[str, Any]:
    return {
        "at": timezone.now().timestamp(),
        "browser": _browser(request),
        "location": response.get("Location", request.get_full_path()),
        "status": response.status_code,
        "headers": dict(response.headers),
        "cookies": [cookie.OutputString() for cookie in response.cookies.values()],
        "body": response.text,
    }


def _replay(request: HttpRequest, answer: dict[str, Any]) -> HttpResponse:
    """Repeat the whole answer after a double click, since the browser has dropped the first.

    Any other repeat is only led to the result. It sees no secret and gets no session.
    """
    is_recent = timezone.now().timestamp() - answer["at"] < DOUBLE_CLICK.total_seconds()
    if not (is_recent and answer["browser"] == _browser(request)):
        return HttpResponseRedirect(answer["location"])
    response = HttpResponse(answer["body"], status=answer["status"], headers=answer["headers"])
    for cookie in answer["cookies"]:
        response.cookies.load(cookie)
    return response
