"""Removes the HTML that review sites leave in a text. Whatever only looks like HTML stays."""

import html
import re
from html.entities import html5

from mlcore.text.segments import blank

_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+)){0,20}\s*/?"""
_BREAK = rf"</?(?:br|p|div|li|ul|ol|hr|h[1-6]|blockquote){_ATTRIBUTES}>"
_BREAKS = re.compile(rf"(?:\r?\n|\r)?(?:{_BREAK}\s*)+", re.IGNORECASE)
_STYLE = re.compile(
    rf"</?(?:a|b|i|u|em|strong|span|font|small|sub|sup|wbr){_ATTRIBUTES}>", re.IGNORECASE
)
# Exports often escape twice. With no semicolon, "&copy" may be part of an address.
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[A-Za-z][A-Za-z\d]{1,30};)")
_REST_OF_WORD = re.compile(rf"(?:{_ENTITY.pattern}[A-Za-z/]*)+")
_EXCEL_RETURN = "_x000D_"


def without_markup(text: str) -> str:
    """Turn entities into their characters, and tags that break a line into a line end."""
    text = _unescaped(text.replace(_EXCEL_RETURN, "\r"))
    return _STYLE.sub("", _BREAKS.sub("\n", text)) if "<" in text else text


def markup_blanked(text: str) -> str:
    """Remove the markup, padding with spaces so that offsets into `text` still hold."""
    text = text.replace(_EXCEL_RETURN, "\n".ljust(len(_EXCEL_RETURN)))
    if "&" in text:
        text = _REST_OF_WORD.sub(lambda word: _unescaped(word[0]).ljust(len(word[0])), text)
    if "<" in text:
        text = _STYLE.sub(lambda tag: " " * len(tag[0]), _BREAKS.sub(blank, text))
    return text


def _unescaped(text: str) -> str:
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    name = entity[1]
    if name.startswith("#"):
        return html.unescape(f"&{name}")
    return html5.get(name, f"&{name}")
