"""Reduces reviews and keywords to the same tokens: words, numbers, single characters and marks."""

import re
import unicodedata

from mlcore.text.script import SIMPLIFIED
from mlcore.text.segments import HAN


def _folding() -> dict[int, str]:
    """Build a table, since NFKC takes quadratic time on a run of combining marks."""
    table = dict(SIMPLIFIED)
    for code in (*range(0xE0, 0x180), *range(0xFF01, 0xFF5F)):  # Accented and full-width letters.
        table[code] = unicodedata.normalize("NFKD", chr(code))[0]
    invisible = (*range(0x300, 0x370), 0xAD, 0x200B, 0xFEFF)
    return table | dict.fromkeys((*invisible, *map(ord, "'’‘ʼ´`＇")), "")


_FOLDING = _folding()
# In Chinese, Japanese, Korean and Thai, no space marks where a word ends.
UNSPACED = rf"{HAN}\u3041-\u30ff\uac00-\ud7a3\u0e01-\u0e5b"
_TOKEN = re.compile(rf"[^\W\d_{UNSPACED}]+|\d+|[^\s\"“”「」_‐‑-]")


def tokenize(text: str) -> list[str]:
    """Drop case, accents, hyphens and quotes, so that "Check-in" is "check in"."""
    return _TOKEN.findall(text.casefold().translate(_FOLDING))
