"""Keeps what the data folder holds from the machine's other users, whoever made the folder."""

import sqlite3
import stat
from contextlib import suppress
from pathlib import Path
from typing import Any

PRIVATE_FILE, PRIVATE_FOLDER = 0o600, 0o700
SUBFOLDERS = ("experiments", "models", "rejected", "spotlight", "training", "uploads")


def prepare_data_folder(folder: Path) -> None:
    """Make the folder and its subfolders. An existing folder keeps its mode."""
    folder.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
    for name in SUBFOLDERS:
        with suppress(OSError):  # A read-only folder still serves the commands that only read.
            (folder / name).mkdir(PRIVATE_FOLDER)
        make_private(folder / name)


def make_private(path: Path) -> None:
    with suppress(OSError):  # It is absent, or belongs to another user, who decides.
        if (mode := stat.S_IMODE(path.stat().st_mode)) & (stat.S_IRWXG | stat.S_IRWXO):
            path.chmod(mode & stat.S_IRWXU)


class PrivateSQLiteConnection(sqlite3.Connection):
    """Creates the database as a private file. Its log files then take the same mode."""

    def __init__(self, database: str | Path, *arguments: Any, **options: Any) -> None:
        if not str(database).startswith((":memory:", "file:")):
            # Closing a file that exists would drop this process's locks on it.
            with suppress(OSError):
                Path(database).touch(PRIVATE_FILE, exist_ok=False)
            for suffix in ("", "-wal", "-shm"):
                make_private(Path(f"{database}{suffix}"))
        super().__init__(database, *arguments, **options)
