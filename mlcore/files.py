"""Writes a file so that no reader, and no crash, ever finds half of it."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def atomic_write(path: Path, *, mode: int = 0o600, overwrite: bool = True) -> Iterator[BinaryIO]:
    """Yield a binary file that becomes `path` if the block ends without an error.

    Only its owner can read it, unless `mode` says otherwise. Without `overwrite`, a file that is
    already at `path` stays, and FileExistsError is raised.
    """
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        (os.replace if overwrite else os.link)(draft, path)
    finally:
        draft.unlink(missing_ok=True)
