"""The HTML that review sites leave in a text. Whatever only looks like HTML stays."""

import html
import re
from html.entities import html5

_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?"""
_BREAK = rf"</?(?:br|p|div|li|ul|ol|hr|h[1-6]|blockquote){_ATTRIBUTES}>"
_STYLE = rf"</?(?:a|b|i|u|em|strong|span|font|small|sub|sup|wbr){_ATTRIBUTES}>"
TAG = re.compile(f"{_BREAK}|{_STYLE}", re.IGNORECASE)
# Exports often escape twice. With no semicolon, "&copy" may be part of an address.
ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[A-Za-z][A-Za-z\d]{1,30};)")

_BREAKS = re.compile(rf"(?:\r?\n|\r)?(?:{_BREAK}\s*)+", re.IGNORECASE)


def unescaped(text: str) -> str:
    return ENTITY.sub(_character, text) if "&" in text else text


def without_markup(text: str) -> str:
    """Entities become their characters, and tags that break a line become a line end."""
    text = unescaped(text)
    return TAG.sub("", _BREAKS.sub("\n", text)) if "<" in text else text


def _character(entity: re.Match[str]) -> str:
    name = entity[1]
    if name.startswith("#"):
        return html.unescape(f"&{name}")
    return html5.get(name, entity[0].replace("amp;", ""))
