"""Finds known phrases among a text's words, in time linear in the text."""

from collections.abc import Iterable, Iterator

from mlcore.linking.words import Phrase, Words, is_possessive

MAX_WORDS = 12


class PhraseFinder:
    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self._phrases = {phrase for phrase in phrases if len(phrase) <= MAX_WORDS}
        self._openings = {
            phrase[:length] for phrase in self._phrases for length in range(1, len(phrase))
        }
        self._first_words = {phrase[0] + ending for phrase in self._phrases for ending in ("", "s")}

    def outermost(self, words: Words) -> Iterator[tuple[int, Phrase]]:
        """Yield the occurrences that do not lie inside a longer one."""
        reached = 0
        for start, phrase in dict(self.find(words)).items():
            if start + len(phrase) > reached:
                reached = start + len(phrase)
                yield start, phrase

    def find(self, words: Words) -> Iterator[tuple[int, Phrase]]:
        """Yield each occurrence with the index of its first word, by start and then by length."""
        written, keys = words
        for start, key in enumerate(keys):
            if key not in self._first_words:
                continue
            for end in range(start + 1, len(keys) + 1):
                phrase = keys[start:end]
                if phrase in self._phrases:
                    yield start, phrase
                elif is_possessive(written[end - 1]):
                    owner = (*phrase[:-1], phrase[-1][:-1])
                    if owner in self._phrases:
                        yield start, owner
                if phrase not in self._openings:
                    break
