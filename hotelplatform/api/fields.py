"""Defines the strict fields and base serializers of the API's inputs and outputs."""

import math
from collections.abc import Callable
from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import ErrorDetail
from rest_framework.fields import empty

from hotelplatform.common.cleaning import clean_id, clean_name, clean_text

MAX_ID = 2**63 - 1
MAX_LABEL = 200
DEFAULT_PAGE, MAX_PAGE = 100, 1000


class Output(serializers.Serializer[Any]):
    pass


class Input(Output):
    """A misspelt field must not pass for one that was left out."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := data.keys() - self.fields.keys()):
            detail = [ErrorDetail("No such field.", "unknown")]
            raise serializers.ValidationError(dict.fromkeys(sorted(unknown)[:100], detail))
        return super().to_internal_value(data)


class Text(serializers.CharField):
    """Cleans its text as a file's cell is cleaned, so that both ways give one result."""

    clean: Callable[[str], str] = staticmethod(clean_text)

    def run_validation(self, data: Any = empty) -> Any:
        if value := super().run_validation(data):
            self.run_validators(value := self.clean(value))  # Normalising can lengthen it.
        return value


class Label(Text):
    clean = staticmethod(clean_name)

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"max_length": MAX_LABEL, **options})


class ExactId(Label):
    def to_internal_value(self, data: Any) -> str:
        if isinstance(data, float) and not (data.is_integer() and abs(data) < 2**53):
            raise serializers.ValidationError("Send it as a string: this number may be rounded.")
        return super().to_internal_value(data)


class OutsideId(ExactId):
    """Takes an id that files give too, where 1234 may be written as 1,234 or 1234.0."""

    clean = staticmethod(clean_id)


class Id(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(**{"min_value": 1, "max_value": MAX_ID, **options})


class Number(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, bool) or not math.isfinite(number := super().to_internal_value(data)):
            self.fail("invalid")
        return number


class Flag(serializers.BooleanField):
    default_empty_html = empty  # Or DRF would read an empty body as false.


class Items(serializers.ListField):
    """Checks the length before the items, so that a huge list is refused at once."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, list) and self.max_length and len(data) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return super().to_internal_value(data)


class PageQuery(Input):
    cursor = serializers.CharField(
        required=False, help_text="Where to go on. The previous page's `next` link holds it."
    )
    limit = Id(
        default=DEFAULT_PAGE, help_text=f"The number of results on a page, {MAX_PAGE:,} at most."
    )


def texts(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)
