import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from hotelplatform.common.data_folder import make_private


def read_or_create_secret_key(path: Path) -> str:
    if not path.exists():
        # Linking a whole file fails if another process came first, so all end with one key.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    make_private(path)  # A copy from another machine may have lost its mode.
    return path.read_text()
