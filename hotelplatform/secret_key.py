import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def read_or_create_secret_key(path: Path) -> str:
    if not path.exists():
        # Linking a whole file fails if another process came first, so all end with one key.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text()
