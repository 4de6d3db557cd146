"""Keeps one place from becoming several entities, each too rare to learn from."""

from collections.abc import Container

from mlcore.linking.vocabulary import GENERIC, QUALIFIERS
from mlcore.linking.words import Phrase, is_possessive


def spelling_of(phrase: Phrase) -> str:
    """Return a key that ignores spaces and plurals, so "Media City" matches "MediaCity"."""
    return "".join(word.removesuffix("s") for word in phrase)


def only_qualifies(phrase: Phrase, name: str, known: Container[Phrase]) -> bool:
    """Say whether a name only qualifies a known one, as "Bugis MRT" does "Bugis"."""
    if is_possessive(name.split()[0]) and (phrase[0][:-1],) in known:
        return phrase[1:] in known or GENERIC.issuperset(phrase[1:])
    return any(
        (phrase[:cut] in known and phrase[cut:] in QUALIFIERS)
        or (phrase[:cut] in QUALIFIERS and phrase[cut:] in known)
        for cut in range(1, len(phrase))
    )
