"""A review as a model reads it."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from mlcore.text.guest_words import guest_words
from mlcore.text.segments import Span

BOXES = ("liked", "disliked")
# A model reads a box after its cue, so that "Breakfast" can be praise or complaint.
CUES = {"": "", "liked": "Good:", "disliked": "Bad:"}


def join_parts(parts: Mapping[str, str]) -> str:
    """A line each. An opinion's offsets count characters in this."""
    return "\n".join(filter(None, parts.values()))


@dataclass(frozen=True)
class Reading:
    words: str
    boxes: tuple[tuple[int, str], ...] = ()  # Each runs from its offset to the next, or the end.

    @classmethod
    def of(cls, parts: Mapping[str, str]) -> Self:
        """The joined parts, with all but the guest's own words blanked. Boxes must come last."""
        words, boxes, offset = {}, [], 0
        for name, part in parts.items():
            if part:
                words[name] = guest_words(part, in_box=name in BOXES)
                if name in BOXES:
                    boxes.append((offset, name))
                offset += len(part) + 1
        return cls(join_parts(words), tuple(boxes))

    def sections(self) -> list[tuple[Span, str]]:
        """The text before any box, which has no name, and then each box."""
        marks = [(0, ""), *self.boxes, (len(self.words), "")]
        return [((start, end), box) for (start, box), (end, _) in pairwise(marks)]

    @property
    def cued(self) -> str:
        """As one string, for a model that needs no offsets."""
        parts = ((CUES[box], self.words[start:end]) for (start, end), box in self.sections())
        return "".join(f"{cue} {words}" if cue else words for cue, words in parts if words.strip())
