"""Counts how a market's hosts write a phrase: as a name, or as ordinary words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from mlcore.linking.cues import follows_any_cue
from mlcore.linking.matching import PhraseFinder
from mlcore.linking.words import Phrase, Words

Description = tuple[str, Words]  # With its host.


@dataclass
class Usage:
    """Counts hosts and not mentions, since one host may paste a text into a hundred listings."""

    capitalised: set[str] = field(default_factory=set)
    lower_case: set[str] = field(default_factory=set)

    @property
    def lower_case_share(self) -> float:
        return len(self.lower_case) / max(len(self.lower_case) + len(self.capitalised), 1)


def usage_of(phrases: Iterable[Phrase], descriptions: Sequence[Description]) -> dict[Phrase, Usage]:
    """Count each phrase's use. "Old" within "Old Trafford" is skipped, if both are `phrases`."""
    usage = {phrase: Usage() for phrase in phrases}
    finder = PhraseFinder(usage)
    for host, words in descriptions:
        for start, phrase in finder.outermost(words):
            written = words.written[start]
            if written.islower():
                # "In salford" is a careless name, and "in the bath" is a word.
                if not follows_any_cue(words.keys, start) or words.keys[start - 1] == "the":
                    usage[phrase].lower_case.add(host)
            else:
                usage[phrase].capitalised.add(host)
    return usage
