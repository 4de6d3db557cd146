"""A message for a person, which can be stored now and translated when it is shown."""

from collections.abc import Callable, Iterable
from typing import Any, Self


class Message(str):
    """English text that remembers its template and values.

    Give the template as a literal, in the syntax of `str.format`, so that `make messages` finds it.
    A value that is itself a message is translated too. Any other value stays as it is.
    """

    template: str
    values: dict[str, Any]

    def __new__(cls, template: str, /, **values: object) -> Self:
        kept = {
            name: value if isinstance(value, str | int | float) else str(value)
            for name, value in values.items()
        }
        message = super().__new__(cls, template.format(**kept) if kept else template)
        message.template, message.values = template, kept
        return message

    def translated(self, gettext: Callable[[str], str]) -> str:
        values = {
            name: value.translated(gettext) if isinstance(value, Message) else value
            for name, value in self.values.items()
        }
        template = gettext(self.template) if self.template else ""
        return template.format(**values) if values else template


def joined(parts: Iterable[str], separator: str = " ") -> Message:
    """Join messages, or other texts, so that each message is still translated."""
    values = {f"part{number}": part for number, part in enumerate(parts)}
    return Message(separator.join(f"{{{name}}}" for name in values), **values)


def to_json(value: Any) -> Any:
    """Replace each message, at any depth, by an object of its template and values."""
    if isinstance(value, Message):
        return {"template": value.template, "values": to_json(value.values)}
    if isinstance(value, dict):
        return {key: to_json(item) for key, item in value.items()}
    return [to_json(item) for item in value] if isinstance(value, list | tuple) else value


def from_json(value: Any) -> Any:
    """Undo `to_json`."""
    if isinstance(value, dict):
        items = {key: from_json(item) for key, item in value.items()}
        is_message = items.keys() == {"template", "values"}
        return Message(items["template"], **items["values"]) if is_message else items
    return [from_json(item) for item in value] if isinstance(value, list) else value
