"""Divides the API's lists into pages."""

import re
from typing import Any

from rest_framework.exceptions import NotFound
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request

from hotelplatform.api.errors import BadParameters
from hotelplatform.api.fields import DEFAULT_PAGE, MAX_PAGE


class Paging(CursorPagination):
    """Pages by id. Rows are added under their organisation's lock, so a cursor misses none."""

    ordering = "id"
    page_size = DEFAULT_PAGE
    page_size_query_param = "limit"
    max_page_size = MAX_PAGE

    def decode_cursor(self, request: Request) -> Cursor | None:
        try:
            cursor = super().decode_cursor(request)
            if cursor and not re.fullmatch(r"[0-9]{1,18}", str(cursor.position or 0)):
                raise NotFound
        except NotFound:
            raise BadParameters({"cursor": ["It is not one that this API gave."]}) from None
        return cursor

    def get_paginated_response_schema(self, schema: Any) -> dict[str, Any]:
        link = {"type": ["string", "null"], "format": "uri"}
        properties = {"results": schema, "next": link, "previous": link}
        return {"type": "object", "required": ["results", "next"], "properties": properties}
