"""Lists of strings on disk, a file each, so that processes share them without locks."""

import hashlib
import json
import logging
import uuid
from contextlib import suppress
from pathlib import Path

log = logging.getLogger(__name__)


class Cache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, key: str) -> list[str] | None:
        """None for a damaged entry too."""
        try:
            value = json.loads(self._path(key).read_bytes())
        except (OSError, ValueError):
            return None
        return value if isinstance(value, list) and all(isinstance(v, str) for v in value) else None

    def put(self, key: str, value: list[str]) -> None:
        path = self._path(key)
        draft = path.with_name(f"{uuid.uuid4().hex}.tmp")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_text(json.dumps(value))
            draft.replace(path)
        except OSError as error:  # The answer is still good.
            log.warning("Could not cache a reply from Spotlight: %s", error)
            with suppress(OSError):
                draft.unlink()

    def _path(self, key: str) -> Path:
        digest = hashlib.sha256(key.encode()).hexdigest()
        return self._folder / digest[:2] / f"{digest}.json"
