"""Defines model fields that store a `Message` as its template and values."""

import json
from typing import Any

from django.db import models

from mlcore.messages import from_json, to_json


class MessageField(models.TextField):
    """Holds one message, or the empty string."""

    def get_prep_value(self, value: Any) -> Any:
        return json.dumps(to_json(value)) if value else value

    def from_db_value(self, value: str | None, *context: Any) -> Any:
        return from_json(json.loads(value)) if value else value

    def to_python(self, value: Any) -> Any:
        return from_json(value)


class MessagesField(models.JSONField):
    """Holds JSON that may have messages anywhere within it."""

    def get_prep_value(self, value: Any) -> Any:
        return to_json(value)

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        return from_json(super().from_db_value(value, expression, connection))
