"""Repeats editors' corrections on new clauses that are worded like the corrected ones.

Clauses are compared by the cosine of their words' TF-IDF. An edit is repeated if one lesson that
has it is very close, or two are fairly close, and no lesson that contradicts it is closer. Every
other clause stays as the bundled model reads it. Lessons hold hashes of words, and no text.
"""

import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from mlcore.text.script import SIMPLIFIED
from mlcore.text.segments import HAN

# These are the loosest that spoilt no finding on the validation clauses.
CLOSE_ALONE = 0.9
CLOSE_IN_PAIRS = 0.4
SAME = 0.95  # Only all but the same words may lose an urgent flag.
COLUMNS = 1 << 20

_UNSPACED = rf"{HAN}\u3041-\u30ff\u0e01-\u0e5b\uac00-\ud7a3"  # Each character counts as a word.
_WORDS = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
_NEGATION = re.compile(
    r"\b(?:no|not|never|nothing|without|nicht|kein\w*|nie|ohne|pas|jamais|sans|aucun\w*|nunca|sin"
    r"|non|senza|não|sem|не|нет|без|لا|لم|ليس|غير|không|chưa|안|못)\b|n['’]t\b"
    r"|不(?![错錯过過])|[没沒无無않없]|ない|なかっ|ません",
    re.IGNORECASE,
)

Edit = tuple[str, str]  # The finding to remove and the one to add. Either may be blank.


@dataclass(frozen=True)
class Lesson:
    """Holds a clause of a corrected review. It has no edits if the editor left it as it was."""

    language: str
    words: list[int]
    is_negated: bool
    before: list[str]  # The findings of the bundled model.
    after: list[str]  # The findings as corrected.
    edits: list[Edit]

    @classmethod
    def of(
        cls, clause: str, language: str, before: Set[str], after: Set[str], edits: Iterable[Edit]
    ) -> Self:
        wording = _columns(clause), bool(_NEGATION.search(clause))
        return cls(language, *wording, sorted(before), sorted(after), list(edits))

    def contradicts(self, edit: Edit) -> bool:
        remove, add = edit
        return remove in self.after or bool(add and add not in self.after)


@dataclass(frozen=True)
class Lessons:
    lessons: list[Lesson] = field(default_factory=list)
    # How many of the organisation's clauses were counted, and how many held each repeated word.
    clauses: int = 0
    counts: dict[int, int] = field(default_factory=dict)

    @classmethod
    def fit(cls, lessons: Iterable[Lesson], clauses: Sequence[str]) -> Self:
        """Keep one of any lessons that are the same, and learn which words are common."""
        distinct = list({repr(lesson): lesson for lesson in lessons}.values())
        if not distinct:
            return cls()
        counts = Counter(word for clause in clauses for word in _columns(clause))
        return cls(distinct, len(clauses), {word: n for word, n in counts.items() if n > 1})

    def of_language(self, language: str) -> list[Lesson]:
        return [lesson for lesson in self.lessons if lesson.language == language]

    @property
    def edit_counts(self) -> dict[str, int]:
        """Return how many corrections were learnt in each language."""
        return dict(Counter(lesson.language for lesson in self.lessons for _ in lesson.edits))

    def edits_for(self, clauses: Sequence[tuple[str, Set[str]]]) -> list[list[Edit]]:
        """Return the edits for each clause, which is given with the bundled model's findings."""
        vectors = self._vectors([_columns(text) for text, _ in clauses])
        similarities = vectors @ self._known
        edits = []
        for row, (text, found) in enumerate(clauses):
            cells = slice(*similarities.indptr[row : row + 2])
            places, values = similarities.indices[cells], similarities.data[cells]
            is_near = values >= CLOSE_IN_PAIRS
            near = [
                (self.lessons[place], value)
                for place, value in zip(places[is_near], values[is_near], strict=True)
            ]
            edits.append(_agreed(text, found, near) if near else [])
        return edits

    @cached_property
    def _idf(self) -> np.ndarray:
        counts = np.ones(COLUMNS, np.float32)
        counts[list(self.counts)] = list(self.counts.values())
        return np.log1p(max(self.clauses, 1) / counts)

    @cached_property
    def _known(self) -> sparse.csr_array:
        return self._vectors([lesson.words for lesson in self.lessons]).T.tocsr()

    def _vectors(self, clauses: list[list[int]]) -> sparse.csr_array:
        rows = np.repeat(np.arange(len(clauses)), [len(words) for words in clauses])
        columns = np.array([word for words in clauses for word in words], dtype=int)
        weights = self._idf[columns]
        lengths = np.sqrt(np.bincount(rows, weights**2, len(clauses)))
        return sparse.csr_array((weights / lengths[rows], (rows, columns)), (len(clauses), COLUMNS))


def _columns(clause: str) -> list[int]:
    """Hash the clause's words. Stored lessons hold these, so a change needs a new file format."""
    plain = unicodedata.normalize("NFKC", clause).casefold().translate(SIMPLIFIED)
    return sorted({zlib.crc32(word.encode()) % COLUMNS for word in _WORDS.findall(plain)})


def _agreed(text: str, found: Set[str], near: list[tuple[Lesson, float]]) -> list[Edit]:
    is_negated = bool(_NEGATION.search(text))
    # Like words can say the opposite, or more. Then the model finds what it did not in the lesson.
    alike = [
        (lesson, similarity)
        for lesson, similarity in sorted(near, key=lambda pair: -pair[1])
        if lesson.is_negated == is_negated and found <= {*lesson.before, *lesson.after}
    ]
    agreed = []
    for edit in dict.fromkeys(edit for lesson, _ in alike for edit in lesson.edits):
        against = max((value for lesson, value in alike if lesson.contradicts(edit)), default=0)
        support = [value for lesson, value in alike if edit in lesson.edits and value > against]
        if edit[0].startswith("urgent:"):
            is_agreed = max(support, default=0) >= SAME
        else:
            is_agreed = len(support) > 1 or max(support, default=0) >= CLOSE_ALONE
        if is_agreed and (edit[1] or edit[0] in found):
            agreed.append(edit)
    return agreed
