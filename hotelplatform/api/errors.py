from typing import Any

from rest_framework.exceptions import ParseError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from mlcore.errors import UserError


def handle_error(error: Exception, context: dict[str, Any]) -> Response | None:
    """A service's refusal is a 400 with its message."""
    return exception_handler(
        ParseError(str(error)) if isinstance(error, UserError) else error, context
    )
