"""Finds the records within a JSON document, and flattens each one."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from hotelplatform.intake import limits
from mlcore.errors import UserError

Path = tuple[str, ...]
Flat = dict[str, Any]

INHERITED = 50  # Values of a parent that its children get.


@dataclass
class Flattened:
    """`a.b` names what is nested, and `parent.a` what the record above holds."""

    own: Flat
    listed: Flat = field(default_factory=dict)  # From each list: its first object, or named values.
    lists: list[tuple[Path, list[Any]]] = field(default_factory=list)

    def add(self, value: dict[str, Any], keys: Path, depth: int, is_listed: bool = False) -> None:
        if depth + len(keys) > limits.MAX_JSON_DEPTH:
            raise too_deep()
        prefix = "".join(f"{key}." for key in keys)
        for key, inner in value.items():
            if isinstance(inner, dict):
                self.add(inner, (*keys, key), depth, is_listed)
            elif isinstance(inner, list) and inner and isinstance(inner[0], dict | list):
                if not is_listed:
                    self.lists.append(((*keys, key), inner))
                if all(isinstance(one, dict) and one.keys() == {"name", "value"} for one in inner):
                    self.listed |= {f"{prefix}{key}.{one['name']}": one["value"] for one in inner}
                elif isinstance(inner[0], dict):
                    self.add(inner[0], (*keys, key), depth, is_listed=True)
            else:
                # An empty list may be one of objects, so it must not pass for a text.
                (self.listed if is_listed or inner == [] else self.own)[prefix + key] = inner


def records_in(
    value: Any, deepest: int, path: Path = (), inherited: Flat | None = None, depth: int = 0
) -> Iterator[tuple[Path, Flattened]]:
    """Each object that is the document or an item of a list, down to paths `deepest` long."""
    if depth > limits.MAX_JSON_DEPTH:
        raise too_deep()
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
            passed = (inherited or {}) | {f"parent.{key}": one for key, one in own}
            for keys, items in record.lists:
                named = passed | {"parent.list": keys[-1]}
                yield from records_in(items, deepest, path + keys, named, depth + len(keys))


def too_deep() -> UserError:
    return UserError(f"Its JSON is nested over {limits.MAX_JSON_DEPTH} levels deep.")
