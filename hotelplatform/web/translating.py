"""Translates finished English messages.

Workers store their errors and notes, and `mlcore` has no Django, so these cannot be translated
where they are made. A page matches them against the patterns in `stored_messages.py`.
"""

import re
from functools import cache

from django.utils.translation import get_language, gettext

from hotelplatform.web.stored_messages import MESSAGES

LONGEST = 1000
# This placeholder holds another message. All others hold numbers or the user's own words.
NESTED = "message"
PLACEHOLDER = re.compile(r"%\((\w+)\)s")


def translated(message: str) -> str:
    if get_language() == "en" or len(message) > LONGEST:
        return message
    for pattern, matcher in _matchers():
        if match := matcher.fullmatch(message):
            values = match.groupdict()
            if NESTED in values:
                values[NESTED] = translated(values[NESTED])
            return gettext(pattern) % values
    return message


@cache
def _matchers() -> list[tuple[str, re.Pattern[str]]]:
    """The wordiest first, since a general pattern fits a particular message too."""
    matchers = []
    for pattern in sorted(MESSAGES, key=lambda one: -len(PLACEHOLDER.sub("", one))):
        first, *rest = (part.replace("%%", "%") for part in PLACEHOLDER.split(pattern))
        parts = [
            f"(?P<{name}>.*?){re.escape(words)}"
            for name, words in zip(rest[::2], rest[1::2], strict=True)
        ]
        # Atomic groups never go back to try a later match, so the time is linear.
        expression = re.escape(first) + "".join(f"(?>{one})" for one in parts[:-1])
        matchers.append((pattern, re.compile(expression + "".join(parts[-1:]), re.DOTALL)))
    return matchers
