"""Decides when two spellings are one hotel's name."""

import hashlib
import re
import unicodedata

# Unicode's other characters with no shape of their own: fillers and variation selectors.
_FILLERS = re.compile("[\u034f\u115f\u1160\u3164\uffa0\ufe00-\ufe0f]")
# "Flat 1 2" is not "Flat 12".
_SPACING = re.compile(r"(?<!\d) | (?!\d)")


def name_key(name: str) -> str:
    """Return a digest that ignores case, spacing and invisible characters.

    It is stored, so a change needs a migration.
    """
    visible = "".join(char for char in _FILLERS.sub("", name) if unicodedata.category(char) != "Cf")
    folded = " ".join(unicodedata.normalize("NFKC", visible).casefold().split())
    return hashlib.sha256(_SPACING.sub("", folded).encode(errors="replace")).hexdigest()[:32]
