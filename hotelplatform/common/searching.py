"""Matches text in any letter case. SQLite's own LIKE ignores the case of ASCII letters only."""

from typing import Any

from django.db.models import F, Q
from django.db.models.lookups import IContains, IExact, Lookup

# Lower-case letters that their capital does not lead back to, and the capitals of such letters.
_ODD_CASES = {"σ": "ς", "ß": "ẞ", "i": "İı"}


def contains(field: str, text: str) -> Q:
    return Q(_Contains(F(field), text))


def equals(field: str, text: str) -> Q:
    return Q(_Equals(F(field), text))


class _AnyCase(Lookup):
    """Where LIKE falls short, SQLite gets a GLOB pattern that lists each letter's cases."""

    glob: str

    def as_sqlite(self, compiler: Any, connection: Any) -> Any:
        if all(letter.isascii() or len(_cases(letter)) == 1 for letter in self.rhs):
            return self.as_sql(compiler, connection)
        column, parameters = compiler.compile(self.lhs)
        # GLOB finds a plain first letter several times faster than a list of its cases.
        rest = "".join(_glob(_cases(letter)) for letter in self.rhs[1:])
        patterns = [self.glob.format(_glob(first) + rest) for first in _cases(self.rhs[0])]
        sql = " OR ".join([f"{column} GLOB %s"] * len(patterns))
        return f"({sql})", [value for pattern in patterns for value in (*parameters, pattern)]


class _Contains(_AnyCase, IContains):
    glob = "*{}*"


class _Equals(_AnyCase, IExact):
    glob = "{}"


def _cases(letter: str) -> str:
    lower = (letter.upper() if len(letter.upper()) == 1 else letter).lower()[0]
    forms = {letter, lower, lower.upper(), *_ODD_CASES.get(lower, "")}
    return "".join(sorted(form for form in forms if len(form) == 1))


def _glob(letters: str) -> str:
    """Return the pattern that matches any one of these letters."""
    return f"[{letters}]" if len(letters) > 1 or letters in "*?[" else letters
