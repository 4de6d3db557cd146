"""Says whether the words around a name show that it is a place. Such words are called cues."""

from mlcore.linking.vocabulary import AFTER_TOWNS, CUES, WEAK_CUES
from mlcore.linking.words import Phrase


def follows_cue(keys: Phrase, start: int) -> bool:
    """Say whether a strong cue, such as "a short walk to the", comes before `start`."""
    return _follows(CUES, keys, start)


def follows_any_cue(keys: Phrase, start: int) -> bool:
    """Say whether a strong cue, or a weak one such as "in", comes before `start`."""
    return _follows(CUES, keys, start) or _follows(WEAK_CUES, keys, start)


def precedes_cue(keys: Phrase, end: int) -> bool:
    """Say whether a cue such as "town centre" comes after `end`."""
    return any(keys[end : end + length] in AFTER_TOWNS for length in (1, 2))


def _follows(cues: frozenset[Phrase], keys: Phrase, start: int) -> bool:
    if start and keys[start - 1] == "the":
        start -= 1
    return any(keys[start - length : start] in cues for length in (1, 2) if length <= start)
