"""Discovers place names that several of a market's hosts use, and that no list holds."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from mlcore.linking import vocabulary
from mlcore.linking.cues import follows_any_cue, follows_cue
from mlcore.linking.usage import Description, Usage, usage_of
from mlcore.linking.vocabulary import (
    DIRECTIONS,
    FILLERS,
    FIRST_HEADS,
    GENERIC,
    KINDS,
    LAST_HEADS,
    LOOKALIKES,
    NOT_IN_NAMES,
)
from mlcore.linking.words import Phrase, Words, is_chinese, is_possessive

MIN_HOSTS = 3
MIN_CUED_HOSTS = 2
MIN_CUED_SHARE = 0.15
MAX_LOWER_CASE_SHARE = 0.4
MAX_NAME_WORDS = 5
MAX_NAMES = 2000

_CHINESE_NAME = re.compile(
    "(?:{cues})((?:(?!{cues})[^\\W\\da-z的和与及或是有在很约只仅]){{2,6}}?(?:{heads}))".format(
        cues="|".join(vocabulary.CHINESE_CUES), heads="|".join(vocabulary.CHINESE_HEADS)
    )
)


@dataclass
class _Evidence:
    hosts: set[str] = field(default_factory=set)
    cued: set[str] = field(default_factory=set)
    weakly_cued: set[str] = field(default_factory=set)
    spellings: Counter[str] = field(default_factory=Counter)


def recurring_names(
    descriptions: Sequence[Description], known: Iterable[Phrase]
) -> dict[Phrase, str]:
    """Return each name with its commonest spelling, the most widely used first."""
    evidence = _gather(descriptions)
    likely = [phrase for phrase, seen in evidence.items() if _reads_as_place(phrase, seen)]
    usage = usage_of([*likely, *known], descriptions)
    names = [name for name in likely if _stands_alone_as_name(usage[name])]
    names.sort(key=lambda name: (-len(evidence[name].hosts), name))
    return {name: _commonest(evidence[name].spellings) for name in names[:MAX_NAMES]}


def _gather(descriptions: Sequence[Description]) -> dict[Phrase, _Evidence]:
    evidence = defaultdict[Phrase, _Evidence](_Evidence)
    for host, words in descriptions:
        for start, end in _capitalised_runs(words):
            seen = evidence[words.keys[start:end]]
            seen.hosts.add(host)
            seen.spellings[" ".join(words.written[start:end])] += 1
            if follows_cue(words.keys, start):
                seen.cued.add(host)
            if follows_any_cue(words.keys, start):
                seen.weakly_cued.add(host)
        if any(map(is_chinese, words.keys)):
            for name in _CHINESE_NAME.findall("".join(words.keys)):
                seen = evidence[tuple(name)]
                seen.hosts.add(host)
                seen.cued.add(host)
                seen.spellings[name] += 1
    return evidence


def _capitalised_runs(words: Words) -> Iterator[tuple[int, int]]:
    keys = words.keys
    named = [word[0].isupper() and key not in FILLERS for word, key in zip(*words, strict=True)]
    named += [False, False]
    end = 0
    for start in range(len(keys)):
        if start < end or not named[start]:
            continue
        end = start + 1
        while named[end] or (named[end + 1] and keys[end] == "of" and keys[end - 1] in LAST_HEADS):
            end += 1
        if end - start <= MAX_NAME_WORDS and not _is_unfinished(words, end):
            yield start, end


def _is_unfinished(words: Words, end: int) -> bool:
    """Say whether the name goes on, as after "Manchester's" or in "Samuel Beckett bridge"."""
    head_follows = not LAST_HEADS.isdisjoint(words.keys[end : end + 1])
    ends_with_head = words.keys[end - 1] in LAST_HEADS
    return is_possessive(words.written[end - 1]) or (head_follows and not ends_with_head)


def _reads_as_place(phrase: Phrase, seen: _Evidence) -> bool:
    if len(seen.hosts) < MIN_HOSTS or len("".join(phrase)) < 3:
        return False
    if phrase in KINDS or phrase in LOOKALIKES or not NOT_IN_NAMES.isdisjoint(phrase):
        return False
    if GENERIC.issuperset(phrase):
        if not (len(phrase) == 2 and phrase[0] in DIRECTIONS and _has_head(phrase)):
            return False
    elif _has_head(phrase):
        return bool(seen.weakly_cued)
    return len(seen.cued) >= max(MIN_CUED_HOSTS, MIN_CUED_SHARE * len(seen.hosts))


def _stands_alone_as_name(usage: Usage) -> bool:
    return len(usage.capitalised) >= MIN_HOSTS and usage.lower_case_share <= MAX_LOWER_CASE_SHARE


def _has_head(phrase: Phrase) -> bool:
    return len(phrase) > 1 and (
        phrase[-1] in LAST_HEADS or phrase[0] in FIRST_HEADS or "of" in phrase
    )


def _commonest(spellings: Counter[str]) -> str:
    return min(spellings, key=lambda spelling: (-spellings[spelling], spelling.isupper(), spelling))
