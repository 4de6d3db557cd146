"""Chooses the text encoder that suits a market's language."""

from collections.abc import Sequence

ENGLISH, MULTILINGUAL = "english", "multilingual"
DEFAULT_ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
ENGLISH_SHARE = 0.9
SAMPLE = 300


def encoder_kind(texts: Sequence[str]) -> str:
    from mlcore.text.language import detect_language  # The settings import this module.

    worded = [text for text in texts if text]
    languages = [detect_language(text) for text in worded[:: max(1, len(worded) // SAMPLE)]]
    return ENGLISH if languages.count("en") >= ENGLISH_SHARE * len(languages) else MULTILINGUAL
