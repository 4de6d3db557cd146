"""Removes special symbols, garbled characters and stop words from a text, as Wen et al. do."""

import re
import unicodedata

from mlcore.text.segments import HAN

# The paper does not give its list. This one holds no word that negates or weighs an opinion.
_STOP_WORDS = re.compile(
    r"\b(?:a|an|the|of|to|in|on|at|and|or|is|are|was|were|be|it|this|that|i|we|my|our)\b(?!['’])"
    r"|我们|这个|那个|[的啊呀吧呢哦嘛啦我]|(?<!不)了",
    re.IGNORECASE,
)
_NOISE = re.compile(r"https?://[!-~]+|</?[a-z]+\s?/?>|&#?\w{2,8};|锟斤拷|[^\w\s,.!?。'’]|_")
_SPACES = re.compile(rf"(?<=[{HAN}]) (?=[{HAN}])| (?=[,.!?。])")


def clean(text: str) -> str:
    # A mark such as a Thai vowel belongs to its word, though \w does not match it.
    plain = _NOISE.sub(
        lambda found: found[0] if unicodedata.category(found[0][0]) in ("Mn", "Mc") else " ",
        unicodedata.normalize("NFKC", text).replace("\ufe0f", ""),
    )
    return _SPACES.sub("", " ".join(_STOP_WORDS.sub(" ", plain).split()))
