"""A review that was already old when it arrived is history, and starts as done in the inbox."""

from typing import Any

from django.db.models import Case, DateField, Func, Value, When

from reviews.models import Handling

HISTORY_AFTER_DAYS = 92  # Long enough for a file that is uploaded once a quarter.


class _HistoryBoundary(Func):
    """Django's own date arithmetic would call Python for each row on SQLite."""

    template = f"((%(expressions)s)::date - {HISTORY_AFTER_DAYS})"
    output_field = DateField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        template = f"date(%(expressions)s, '-{HISTORY_AFTER_DAYS} days')"
        return self.as_sql(compiler, connection, template=template, **context)


STARTING_STATE = Case(
    When(date__lt=_HistoryBoundary("created_at"), then=Value(Handling.State.DONE.value)),
    default=Value(Handling.State.NEW.value),
)
