"""Loads and checks the vocabulary file."""

import hashlib
import json
import tomllib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlcore.errors import UserError
from mlcore.sentiment.results import ASPECTS
from mlcore.topics.index import Index
from mlcore.topics.terms import Choice, Term, TermError, parse_choice, parse_term

DEFAULT_VOCABULARY = Path(__file__).with_name("vocabulary.toml")

_TOPIC_ROLES = ("terms", "except")
_URGENT_ROLES = ("terms", "weak", "excuses", "except")
_CONTEXT_ROLES = (
    "negation",
    "negation_after",
    "retraction",
    "doubt",
    "doubt_after",
    "confirmation",
    "presence",
    "fillers",
    "joiners",
    "pauses",
    "ends",
)

Entry = tuple[Term, str, str]


@dataclass(frozen=True)
class Vocabulary:
    digest: str
    aspects: Mapping[str, str]  # Of each topic.
    languages: frozenset[str]
    topic_terms: Index
    urgent_terms: Index
    urgent_exceptions: Index
    context: Index


class _InvalidError(Exception):
    pass


def load_vocabulary(path: Path) -> Vocabulary:
    try:
        return _build(tomllib.loads(path.read_bytes().decode("utf-8-sig")))
    except OSError as error:
        cause = f"it cannot be read ({error.strerror})"
    except UnicodeDecodeError:
        cause = "it is not saved as UTF-8"
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        cause = f"it is not valid TOML: {error}"
    except _InvalidError as error:
        cause = str(error)
    raise UserError(
        "The vocabulary {path} cannot be used: {cause}.",
        path=path,
        cause=" ".join(cause.splitlines()),
    )


def _build(content: dict[str, Any]) -> Vocabulary:
    _table(content, "the file", ("languages", "topics", "urgent", "lists", "context"))
    lists = _lists(content.get("lists", {}))
    aspects: dict[str, str] = {}
    topics: list[Entry] = []
    for name, topic in _table(content.get("topics", {}), "topics").items():
        where = f"topics.{name}"
        aspect = _table(topic, where, ("aspect", *_TOPIC_ROLES)).get("aspect")
        if aspect not in ASPECTS:
            given = "no aspect" if aspect is None else f"the unknown aspect {aspect!r}"
            raise _InvalidError(f"{where} has {given}; choose from {', '.join(ASPECTS)}")
        aspects[name] = aspect
        topics += _named_entries(topic, where, name, _TOPIC_ROLES, lists)
    matters = _table(content.get("urgent", {}), "urgent")
    urgent: list[Entry] = []
    for name, matter in matters.items():
        where = f"urgent.{name}"
        _table(matter, where, _URGENT_ROLES)
        urgent += _named_entries(matter, where, name, _URGENT_ROLES, lists)
    table = _table(content.get("context", {}), "context", _CONTEXT_ROLES)
    context = list(_entries(table, "context", "", _CONTEXT_ROLES, lists))
    # So that "wallet ... missing" does not match "wallet was not missing".
    barriers = frozenset(
        words[0]
        for term, _, role in context
        if role in ("negation", "pauses", "ends") and len(term) == 1
        for words in term[0]
        if len(words) == 1
    )
    return Vocabulary(
        digest=hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest(),
        aspects=aspects,
        languages=frozenset(_strings(content.get("languages", ["en", "zh"]), "languages")),
        topic_terms=Index(topics),
        urgent_terms=Index((e for e in urgent if e[2] in ("terms", "weak")), barriers),
        urgent_exceptions=Index(e for e in urgent if e[2] in ("excuses", "except")),
        context=Index(context, barriers),
    )


def _table(value: object, where: str, keys: Collection[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise _InvalidError(f"{where} must be a table, headed [{where}]")
    for key in value:
        if keys is not None and key not in keys:
            raise _InvalidError(f"{where} has the unknown key {key!r}; use {', '.join(keys)}")
        if not key.strip():
            raise _InvalidError(f"{where} has an empty name")
    return value


def _strings(value: object, where: str) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise _InvalidError(f'{where} must be a list of quoted terms, like ["one", "two"]')
    return value


def _lists(table: object) -> dict[str, Choice]:
    lists = {}
    for name, options in _table(table, "lists").items():
        try:
            lists[name] = parse_choice(_strings(options, f"lists.{name}"))
        except TermError as error:
            raise _InvalidError(f"lists.{name} {error}") from None
    return lists


def _named_entries(
    table: dict[str, Any], where: str, name: str, roles: Collection[str], lists: dict[str, Choice]
) -> list[Entry]:
    entries = list(_entries(table, where, name, roles, lists))
    if not any(role in ("terms", "weak") for _, _, role in entries):
        raise _InvalidError(f"{where} has no terms")
    return entries


def _entries(
    table: dict[str, Any], where: str, name: str, roles: Collection[str], lists: dict[str, Choice]
) -> Iterator[Entry]:
    for role in roles:
        for written in _strings(table.get(role, []), f"{where}.{role}"):
            try:
                yield parse_term(written, lists), name, role
            except TermError as error:
                raise _InvalidError(f"the term {written!r} in {where}.{role} {error}") from None
