"""Separates what the guest wrote from what a booking site or the hotel added."""

from mlcore.text.markup import markup_blanked
from mlcore.text.placeholders import is_placeholder
from mlcore.text.replies import without_reply
from mlcore.text.sub_scores import scores_in_words, without_sub_scores
from mlcore.text.translations import without_translation


def guest_words(text: str, *, in_box: bool = False) -> str:
    """Blank out all but the guest's own words, so that offsets into `text` still hold.

    `in_box` says that it answers "What did you like?" or "What did you dislike?".
    Sub-scores count only where the guest gave nothing else.
    """
    with_scores = without_reply(without_translation(markup_blanked(text)))
    words = without_sub_scores(with_scores)
    if not is_placeholder(words, in_box=in_box):
        return words
    return " " * len(text) if words == with_scores else scores_in_words(with_scores)
