"""Keeps guests' words and secrets out of the log."""

import logging
import re
import traceback
from typing import Any

SECRET_PATHS = re.compile(r"(/join/|/password/reset/key/)[^\s/]+")


class PrivateFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # Another formatter may have left its own.
        return SECRET_PATHS.sub(r"\1...", super().format(record))

    def formatException(self, ei: Any) -> str:
        """Give the traceback and the error's type, but not its message, which can quote data."""
        error, parts = ei[1], list[str]()
        while error and len(parts) < 5:
            reason = f": {error.strerror}" if isinstance(error, OSError) and error.strerror else ""
            frames = "".join(traceback.format_tb(error.__traceback__))
            parts.append(frames + type(error).__name__ + reason)
            error = error.__cause__
        return "\nThat caused:\n".join(reversed(parts))
