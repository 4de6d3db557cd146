"""Helps the views of all pages with forms, refusals, paging and redirects."""

import hashlib
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from hotelplatform.web.filters import translated
from mlcore.errors import UserError
from mlcore.messages import joined

PAGES_AHEAD = 4


class Form(forms.Form):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.label_suffix = ""

    def checked(self) -> dict[str, Any]:
        """Return the values, or raise UserError. This suits a form that no page shows again."""
        if not self.is_valid():
            name, [first, *_] = next(iter(self.errors.items()))
            label = [str(self[name].label)] if name in self.fields else []
            raise UserError(joined([*label, str(first)], ": "))
        return self.cleaned_data

    @contextmanager
    def refusal_shown(self) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            self.add_error(None, translated(error.message))


class SecretPage(HttpResponse):
    """Marks a page that answers an accepted form by showing a secret, such as a new API key.

    It adds nothing but its type. Without it, accounts/submissions.py would take any answer but a
    redirect for a refusal, and a double click would make a second key.
    """


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def identify_upload(file: Any) -> tuple[str, str]:
    """Return an uploaded file's name and digest, and leave it ready to be read."""
    digest = hashlib.file_digest(file.open().file, "sha256").hexdigest()
    file.seek(0)
    return file.name, digest


def paged(request: HttpRequest, rows: Any, size: int = 50) -> "Page[Any]":
    return Paginator(rows, size).get_page(request.GET.get("page"))


def paged_ahead(request: HttpRequest, first: Callable[[int], list[Any]], size: int) -> "Page[Any]":
    """Page through rows that are slow to count, reading only a few pages past the one asked for.

    `first` returns so many rows. If there are more, the paginator's `has_more` is set, and its
    count is of those that it read.
    """
    asked = request.GET.get("page", "")
    number = max(int(asked), 1) if re.fullmatch("[0-9]{1,9}", asked) else 1
    limit = (number + PAGES_AHEAD) * size
    read = first(limit + 1)
    paginator = Paginator(read[:limit], size)
    vars(paginator)["has_more"] = len(read) > limit
    return paginator.get_page(number)


@contextmanager
def refusal_shown(request: HttpRequest) -> Iterator[None]:
    """Catch a UserError, and show its message on the next page."""
    try:
        yield
    except UserError as error:
        messages.error(request, translated(error.message))


def is_partial(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def redirect_back(request: HttpRequest) -> HttpResponse:
    target = request.POST.get("next", "")
    is_ours = target.startswith("/") and url_has_allowed_host_and_scheme(target, None)
    return redirect(target if is_ours else "today")


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/v1/")
