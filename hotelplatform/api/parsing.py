"""Reads JSON bodies, within limits."""

import json
from collections.abc import Mapping
from typing import IO, Any, NoReturn

from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser

from hotelplatform.api.errors import Problem

MAX_BODY_BYTES = 1_000_000
MAX_DEPTH = 8
TOO_DEEP = f"The JSON is nested more than {MAX_DEPTH} deep."


class LimitedJSONParser(BaseParser):
    media_type = "application/json"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        limit = (parser_context or {})["view"].max_body_bytes
        if len(body := stream.read(limit + 1)) > limit:
            raise Problem(413, "too_large", f"The body is over {limit:,} bytes.")
        try:
            parsed = json.loads(body, parse_constant=_refuse)
        except RecursionError:
            raise ParseError(TOO_DEEP) from None
        except ValueError as error:
            raise ParseError(f"The body is not JSON in UTF-8: {error}") from None
        level = [parsed]
        for _ in range(MAX_DEPTH):
            inner = (node.values() if isinstance(node, dict) else node for node in _nested(level))
            level = [value for values in inner for value in values]
        if _nested(level):
            raise ParseError(TOO_DEEP)
        return parsed


class OneFormat(DefaultContentNegotiation):
    """Ignores the Accept header, since each route has one format."""

    def select_renderer(self, request: Any, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


def _nested(values: list[Any]) -> list[Any]:
    return [value for value in values if isinstance(value, dict | list)]


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a number")
