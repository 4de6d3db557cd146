"""Keeps an import's rejected rows as a CSV file, for download."""

import csv
import io
import tempfile
import uuid
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Self

from django.core.files import File
from django.db import transaction

from hotelplatform.intake.exports.writers import csv_line
from hotelplatform.intake.files.formulas import unguarded
from hotelplatform.intake.models import Import


class RejectedRows:
    def __init__(self, columns: Sequence[str]) -> None:
        self._columns, self._count = columns, 0

    def __enter__(self) -> Self:
        self._file = tempfile.TemporaryFile()
        self._file.write(csv_line(self._columns, first=True))
        return self

    def __exit__(self, *error: object) -> None:
        self._file.close()

    def add(self, row: Mapping[str, object]) -> None:
        self._file.write(csv_line(row.get(name, "") for name in self._columns))
        self._count += 1

    def attach_to(self, file_import: Import) -> None:
        """Store the file, if it has rows. The caller saves the import."""
        file_import.rejected_rows = ""
        if self._count:
            file_import.rejected_rows.save(f"{uuid.uuid4().hex}.csv", File(self._file), save=False)


def drop_rejected_rows(file_import: Import, is_unwanted: Callable[[dict[str, str]], bool]) -> None:
    """Take rows out of the download and the listed problems. Call it in a transaction."""
    storage, name = file_import.rejected_rows.storage, file_import.rejected_rows.name
    if not name or not storage.exists(name):
        return
    dropped = set()
    with io.TextIOWrapper(storage.open(name), "utf-8-sig", newline="") as text:
        reader = csv.DictReader(text)
        with RejectedRows(reader.fieldnames or []) as kept:
            for guarded_row in reader:
                row = {column: unguarded(cell) for column, cell in guarded_row.items()}
                if is_unwanted(row):
                    dropped.add((row["file"], int(row["row"])))
                else:
                    kept.add(row)
            if not dropped:
                return
            kept.attach_to(file_import)
    file_import.problems = [
        problem
        for problem in file_import.problems
        if (problem["file"], problem["row"]) not in dropped
    ]
    file_import.save(update_fields=["rejected_rows", "problems"])
    transaction.on_commit(partial(storage.delete, name))
