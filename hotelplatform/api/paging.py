"""Divides the API's lists into pages."""

import re
import sys
from typing import Any, NamedTuple

from rest_framework.exceptions import NotFound
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request

from hotelplatform.api.errors import BadParameters
from hotelplatform.api.fields import DEFAULT_PAGE, MAX_PAGE


class Window(NamedTuple):
    """Says that a page needs the first `size` rows between two ids, or the last if reversed."""

    first: int
    last: int
    size: int
    is_reversed: bool


class Paging(CursorPagination):
    """Pages by id. Rows are added under their organisation's lock, so a cursor misses none."""

    ordering = "id"
    page_size = DEFAULT_PAGE
    page_size_query_param = "limit"
    max_page_size = MAX_PAGE

    def decode_cursor(self, request: Request) -> Cursor | None:
        try:
            cursor = super().decode_cursor(request)
            position = cursor.position if cursor else None
            if position is not None and not re.fullmatch(r"[0-9]{1,18}", str(position)):
                raise NotFound
        except NotFound:
            raise BadParameters({"cursor": ["It is not one that this API gave."]}) from None
        return cursor

    def window(self, request: Request) -> Window:
        """Tell a view that finds rows in its own way which of them the request asks for."""
        offset, is_reversed, position = self.decode_cursor(request) or (0, False, None)
        size = offset + (self.get_page_size(request) or DEFAULT_PAGE) + 1
        first, last = 0, sys.maxsize
        if position is not None:
            first, last = (first, int(position) - 1) if is_reversed else (int(position) + 1, last)
        return Window(first, last, size, is_reversed)

    def get_paginated_response_schema(self, schema: Any) -> dict[str, Any]:
        link = {"type": ["string", "null"], "format": "uri"}
        properties = {"results": schema, "next": link, "previous": link}
        return {"type": "object", "required": ["results", "next"], "properties": properties}
