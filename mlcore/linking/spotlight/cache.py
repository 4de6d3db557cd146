"""Caches Spotlight's replies on disk, a file each, so that processes share them without locks."""

import hashlib
import json
import logging
from pathlib import Path

from mlcore.files import atomic_write

log = logging.getLogger(__name__)


class Cache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, key: str) -> list[str] | None:
        """Return the cached list, or None if it is missing or damaged."""
        try:
            value = json.loads(self._path(key).read_bytes())
        except (OSError, ValueError):
            return None
        is_intact = isinstance(value, list) and all(isinstance(item, str) for item in value)
        return value if is_intact else None

    def put(self, key: str, value: list[str]) -> None:
        path = self._path(key)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(path) as file:
                file.write(json.dumps(value).encode())
        except OSError as error:  # The answer is still good.
            log.warning("Could not cache a reply from Spotlight: %s", error)

    def _path(self, key: str) -> Path:
        digest = hashlib.sha256(key.encode()).hexdigest()
        return self._folder / digest[:2] / f"{digest}.json"
