"""Finds the template of a message that 0.4.0 stored as finished English. Only migrations use it."""

import ast
import gettext
import json
import re
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from string import Formatter
from typing import Any

from django.conf import settings
from django.db.models import TextField
from django.db.models.functions import Cast

from mlcore.messages import Message

BATCH = 1000


def recover_column(model: Any, column: str, keys: Collection[str] = ()) -> None:
    """Convert a text, a JSON list of texts, or the texts under these keys of a JSON object."""
    is_json = model._meta.get_field(column).get_internal_type() == "JSONField"
    rows = model.objects.annotate(old=Cast(column, TextField())).order_by("pk")
    rows, last = rows.filter(old__isnull=False).exclude(old__in=["", "[]"]), 0
    while batch := list(rows.filter(pk__gt=last).values_list("pk", "old")[:BATCH]):
        for last, old in batch:
            new = _within(json.loads(old) if is_json else old, keys, is_message=not keys)
            model.objects.filter(pk=last).update(**{column: new})


def _within(value: Any, keys: Collection[str], *, is_message: bool) -> Any:
    if isinstance(value, dict):
        return {key: _within(item, keys, is_message=key in keys) for key, item in value.items()}
    if isinstance(value, list):
        return [_within(item, keys, is_message=is_message) for item in value]
    return recovered(value) if is_message and isinstance(value, str) else value


@cache
def recovered(english: str) -> str:
    """Return the message that gives this text, or else the text, which then stays English."""
    for template, pattern in _patterns():
        with suppress(ValueError, SyntaxError):
            if match := pattern.fullmatch(english):
                fields = [field for field in Formatter().parse(template) if field[1]]
                values = {
                    str(name): _value(text, spec, conversion)
                    for (_, name, spec, conversion), text in zip(
                        fields, match.groups(), strict=True
                    )
                }
                if (message := Message(template, **values)) == english:
                    return message
    return english


def _value(text: str, spec: str | None, conversion: str | None) -> Any:
    if conversion:
        return ast.literal_eval(text)
    if spec:
        number = ast.literal_eval(text.replace(",", "").removesuffix("%"))
        return number / 100 if text.endswith("%") else number
    return recovered(text) if text.endswith(".") else text


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    """List the catalogue's templates, the wordiest first, as a general one fits too much."""
    catalogue = vars(gettext.translation("django", settings.LOCALE_PATHS[0], ["zh_Hans"]))
    patterns = []
    for template in filter(lambda key: isinstance(key, str) and key, catalogue["_catalog"]):
        parts = list(Formatter().parse(template))
        if words := "".join(text for text, *_ in parts):
            pattern = "".join(re.escape(text) + "(.+?)" * bool(name) for text, name, *_ in parts)
            patterns.append((-len(words), template, re.compile(pattern, re.DOTALL)))
    return [(template, pattern) for _, template, pattern in sorted(patterns)]
