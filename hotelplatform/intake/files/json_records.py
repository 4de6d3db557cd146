"""Finds the records within a JSON document, and flattens each one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from hotelplatform.intake.files import limits
from mlcore.errors import UserError

Path = tuple[str, ...]
Flat = dict[str, Any]

INHERITED = 50  # Values of a parent that its children get.
MAX_NAMED = 40  # A longer list holds records, not the named values of one.
_ID = re.compile(r"\d+|(?=.*\d)[-\w]{4,}")
_QUESTIONS = ("question", "questionText", "question_text", "field")
_LABELS = (*_QUESTIONS, "category", "name", "label", "key", "type")
_SCORES = ("value", "score", "rating")
_ANSWERS = (*_SCORES, "answer", "response", "text", "number")


@dataclass
class Flattened:
    """Holds a record's values: `a.b` names a nested one, and `parent.a` one of the record above."""

    own: Flat
    listed: Flat = field(default_factory=dict)  # From each list, its first object.
    lists: list[tuple[Path, list[Any]]] = field(default_factory=list)

    def add(self, value: dict[str, Any], keys: Path, depth: int, is_listed: bool = False) -> None:
        if depth + len(keys) > limits.MAX_JSON_DEPTH:
            raise too_deep()
        prefix = "".join(f"{key}." for key in keys)
        for key, inner in value.items():
            if isinstance(inner, dict):
                items = keyed_items(inner)
                is_named = items and self._add_list(items, (*keys, key), is_listed)
                if not is_named and len(items) <= MAX_NAMED:
                    self.add(inner, (*keys, key), depth, is_listed or bool(items))
            elif isinstance(inner, list) and inner and isinstance(inner[0], dict | list):
                is_named = self._add_list(inner, (*keys, key), is_listed)
                if not is_named and isinstance(inner[0], dict):
                    self.add(inner[0], (*keys, key), depth, is_listed=True)
            else:
                # An empty list may be one of objects, so it must not pass for a text.
                (self.listed if is_listed or inner == [] else self.own)[prefix + key] = inner

    def _add_list(self, items: list[Any], keys: Path, is_listed: bool) -> bool:
        """Return whether its items are named values, which become columns."""
        if not is_listed:
            self.lists.append((keys, items))
        if len(items) <= MAX_NAMED and all(pairs := list(map(_named_value, items))):
            named = {".".join((*keys, name)): value for name, value in filter(None, pairs)}
            (self.listed if is_listed else self.own).update(named)
            return True
        return False


def keyed_items(value: dict[str, Any]) -> list[Any]:
    """Return the items of a list that is written as an object, keyed by numbers or ids."""
    is_list = all(isinstance(item, dict) and _ID.fullmatch(key) for key, item in value.items())
    return list(value.values()) if is_list else []


def _named_value(item: Any) -> tuple[str, Any] | None:
    """Read the likes of {"category": "staff", "score": 9}, or a survey's question and answer."""
    if not isinstance(item, dict):
        return None
    label = next((key for key in _LABELS if key in item), "")
    name = item.get(label)
    if isinstance(name, dict):
        name = next((name[key] for key in ("title", "text", "ref", "id") if key in name), None)
    is_question = label in _QUESTIONS
    values = [item[key] for key in (_ANSWERS if is_question else _SCORES) if key in item]
    # A review can have a name and a rating too, but it has its words beside them.
    has_more = not is_question and any(
        isinstance(other, str) and " " in other and not key.endswith(("name", "Name", "value"))
        for key, other in item.items()
        if key != label
    )
    if has_more or not (isinstance(name, str) and values) or isinstance(values[0], dict | list):
        return None
    return name, values[0]


def records_in(
    value: Any, deepest: int, path: Path = (), inherited: Flat | None = None, depth: int = 0
) -> Iterator[tuple[Path, Flattened]]:
    """Yield each object that is the document or a list's item, down to paths `deepest` long."""
    if depth > limits.MAX_JSON_DEPTH:
        raise too_deep()
    if isinstance(value, dict) and not depth:
        value = keyed_items(value) or value
    if isinstance(value, list):
        for item in value:
            if isinstance(item, dict | list):
                yield from records_in(item, deepest, path, inherited, depth + 1)
    elif isinstance(value, dict):
        record = Flattened(dict(inherited or ()))
        record.add(value, (), depth)
        yield path, record
        if record.lists and len(path) < deepest:
            own = islice(record.own.items(), len(inherited or ()), len(inherited or ()) + INHERITED)
            passed = (inherited or {}) | {f"parent.{key}": inner for key, inner in own}
            for keys, items in record.lists:
                named = passed | {"parent.list": keys[-1]}
                yield from records_in(items, deepest, path + keys, named, depth + len(keys))


def too_deep() -> UserError:
    return UserError("Its JSON is nested over {limit} levels deep.", limit=limits.MAX_JSON_DEPTH)
