"""Makes a random key on first use, and keeps it in a private file."""

import secrets
from contextlib import suppress
from pathlib import Path

from hotelplatform.common.data_folder import make_private
from mlcore.files import atomic_write


def read_or_create_secret_key(path: Path) -> str:
    if not path.exists():
        # If another process comes first, its key stays, so that all end with the same.
        with suppress(FileExistsError), atomic_write(path, overwrite=False) as file:
            file.write(secrets.token_urlsafe(50).encode())
    make_private(path)  # A copy from another machine may have lost its mode.
    return path.read_text()
