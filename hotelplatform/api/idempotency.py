"""Makes a POST safe to repeat. Its writes and its stored answer are one transaction."""

import datetime as dt
import hashlib
import json
import re
from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse, QueryDict
from django.utils import timezone
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from hotelplatform.accounts.models import ApiKey
from hotelplatform.api import errors
from hotelplatform.api.errors import Problem
from hotelplatform.api.models import Answer
from hotelplatform.common.encryption import decrypt, encrypt, is_encrypted
from hotelplatform.web.pages import identify_upload

HEADER = "Idempotency-Key"
KEY_PATTERN = r"^[ -~]{1,255}$"
KEPT_FOR = dt.timedelta(hours=24)
PATIENCE = dt.timedelta(minutes=2)  # Then a request in flight is taken to have died.


def begin(key: ApiKey, request: Request) -> Answer:
    """Return a finished answer to replay, or a new one that this request must finish."""
    if not re.fullmatch(KEY_PATTERN, token := request.headers[HEADER]):
        raise Problem(400, "bad_idempotency_key", f"{HEADER} takes 1 to 255 ASCII characters.")
    fingerprint, now = _fingerprint(request), timezone.now()
    same = Answer.objects.filter(key=key, token=token)
    # In these two steps, a request that is still writing makes no one wait.
    earlier = same.first()
    if earlier and now - earlier.started_at > (KEPT_FOR if earlier.status else PATIENCE):
        same.filter(attempt=earlier.attempt, status=earlier.status).delete()
    answer, is_new = Answer.objects.get_or_create(
        key=key,
        token=token,
        defaults={"organisation": key.organisation, "fingerprint": fingerprint},
    )
    if answer.fingerprint != fingerprint:
        raise Problem(422, "idempotency_key_reused", f"This {HEADER} came with another request.")
    if not (is_new or answer.status):
        raise _in_flight()
    return answer


def finish(answer: Answer, response: Response, review: int | None) -> None:
    """Store the answer in the request's transaction, or fail it if a retry has taken over."""
    assert transaction.get_connection().in_atomic_block
    body = JSONRenderer().render(response.data).decode()
    if "secret" in (response.data or ()):
        body = encrypt(body)
    if not _unfinished(answer).update(status=response.status_code, body=body, review=review):
        raise _in_flight()


def abandon(answer: Answer) -> None:
    """Free the Idempotency-Key of a request that failed, and so wrote nothing."""
    _unfinished(answer).delete()


def replay(answer: Answer) -> HttpResponse:
    kind = errors.CONTENT_TYPE if answer.status == 410 else "application/json"
    body = decrypt(answer.body) if is_encrypted(answer.body) else answer.body
    return HttpResponse(body, kind, answer.status, headers={"Idempotent-Replayed": "true"})


def forget_words_of(reviews: Iterable[int]) -> None:
    gone = errors.problem(410, "deleted", "The request was done. Its review is deleted since.")
    Answer.objects.filter(review__in=reviews).update(status=410, body=json.dumps(gone), review=None)


def delete_old_answers() -> None:
    Answer.objects.filter(started_at__lt=timezone.now() - KEPT_FOR).delete()


def _unfinished(answer: Answer) -> QuerySet[Answer]:
    return Answer.objects.filter(pk=answer.pk, attempt=answer.attempt, status=None)


def _in_flight() -> Problem:
    detail = f"A request with this {HEADER} is still in flight."
    return Problem(409, "in_flight", detail, **{"Retry-After": "1"})


def _fingerprint(request: Request) -> str:
    """Hash what was sent, however it was spaced, ordered or divided into parts."""
    data = dict(request.data.lists()) if isinstance(request.data, QueryDict) else request.data
    sent = json.dumps([request.path, data], sort_keys=True, default=identify_upload)
    return hashlib.sha256(sent.encode()).hexdigest()
