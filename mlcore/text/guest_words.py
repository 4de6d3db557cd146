"""Separates what the guest wrote from what a booking site or the hotel added."""

import re
from itertools import islice

_NOT_THE_GUESTS = re.compile(
    r"\(Translated by Google\).*?(?:\(Original\)|\Z)"
    # After 向 or 跟, or with no date or colon, the same words are the guest's own.
    r"|(?<![向跟和给与同对])(?:宾馆反馈(?=\s*[\d:：]|\s)|(?:酒店|商家)回复[:：]).*"
    r"|\A.*This is an automated posting\.?\s*\Z"
    r"|</?(?:br|p|b|i)\s?/?>",
    re.DOTALL,
)
_PLACEHOLDERS = {
    "na",
    "nonegative",
    "nopositive",
    "therearenocommentsavailableforthisreview",
    "系统默认好评",
    "此用户没有填写评价",
}
_EMPTY_ANSWERS = {"no", "none", "nil", "nothing", "nothingatall", "无", "没有", "暂无"}
_LONGEST = 12  # In words: more than any of those has.
_LETTERS = re.compile(r"[^\W\d_]+")


def guest_words(text: str, *, in_box: bool = False) -> str:
    """`text` with all else blanked out, so that offsets into one hold for the other.

    `in_box` says that it answers "What did you like?" or "What did you dislike?".
    """
    words = _NOT_THE_GUESTS.sub(lambda match: "\n".ljust(len(match[0])), text)
    letters = "".join(word[0] for word in islice(_LETTERS.finditer(words), _LONGEST)).lower()
    if not letters or letters in _PLACEHOLDERS or (in_box and letters in _EMPTY_ANSWERS):
        return " " * len(text)
    return words
