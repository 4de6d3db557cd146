"""Writes and finds many rows. The ORM would spend most of its time on objects and SQL text."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models.expressions import RawSQL


def listed(values: Collection[int] | Collection[str]) -> Any:
    """Wrap plain values for an `__in` lookup, which would take longer to check each than to run."""
    return RawSQL(", ".join(["%s"] * len(values)), list(values)) if values else []


def insert_rows(table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert rows whose values are already prepared for the database."""
    database = connections[DEFAULT_DB_ALIAS]
    quote = database.ops.quote_name
    target = f"{quote(table)} ({', '.join(map(quote, columns))})"
    with database.cursor() as cursor:
        if database.vendor == "postgresql":
            with database.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            marks = ", ".join(["%s"] * len(columns))
            cursor.executemany(f"INSERT INTO {target} VALUES ({marks})", rows)  # type: ignore[arg-type]


def update_rows(table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Set these columns from prepared values. Each row ends with the id that it is for."""
    database = connections[DEFAULT_DB_ALIAS]
    quote = database.ops.quote_name
    assignments = ", ".join(f"{quote(column)} = %s" for column in columns)
    with database.cursor() as cursor:
        cursor.executemany(f"UPDATE {quote(table)} SET {assignments} WHERE id = %s", rows)  # type: ignore[arg-type]


def refresh_statistics(table: str) -> None:
    """Have Postgres measure the table again, so that it plans well for a fast-growing organisation.

    Otherwise it reads all of that organisation's rows at each look-up. Autovacuum comes too late:
    it waits until a tenth of the whole table has changed.
    """
    database = connections[DEFAULT_DB_ALIAS]
    if database.vendor == "postgresql":
        with database.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {database.ops.quote_name(table)}")
