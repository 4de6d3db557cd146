"""Maps the amenity labels of listings to the classes in amenities.toml."""

import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import product
from pathlib import Path

from mlcore.text.script import SIMPLIFIED

TAO = "http://purl.org/tao/ns#"
OURS = "urn:hotelplatform:"

CACHED_LABELS = 16_384
LONGEST_CACHED_LABEL = 300

# A word, a number, one Chinese character, or a mark that parts phrases.
TOKEN = re.compile(r"[a-z]+|\d+|[^\W_]|[,;.。、|\n:()/&+]|(?<=\s)-(?=\s)|[–—]")
MARKS = (
    dict.fromkeys(",;。、|\n", ",")
    | dict.fromkeys(":(-–—", ":")
    | dict.fromkeys(["/", "&", "+", "or"], "and")
    | {")": ",", ".": ""}
)
UNSPOKEN = re.compile(r"['’‘`\u0300-\u036f]|\(s\)")
PLURAL = re.compile(r"(?:(?<=ch|sh|ss)es|(?<=x)es|(?<=[a-z][a-rt-z])s)$")
CHOICE = re.compile(r"\[([^][]*)]")

Tokens = tuple[str, ...]


@dataclass(frozen=True)
class Amenity:
    key: str
    iri: str
    parent: str  # "" for a top-level group.
    en: str
    zh: str
    is_group: bool  # Only a heading, so no offer lacks it.
    addable: bool  # A benefit that costs little and needs no building work.
    benefit: bool
    topic: str  # The review topic about this very amenity, or "".


@dataclass(frozen=True)
class _Word:
    """Gives a term its role: one of those under [grammar], "qualifier" or "amenity"."""

    role: str
    keys: tuple[str, ...] = ()
    only_alone: bool = False


UNKNOWN = _Word("other")


@dataclass
class _Phrase:
    """Collects the words between two separators, as in "free parking on premises"."""

    opened_by: str  # "list", "and", "with" or "detail"
    keys: tuple[str, ...] = ()
    qualifiers: set[str] = field(default_factory=set)
    negated: bool = False
    has_noun: bool = False
    complete: bool = False  # A preposition has followed the amenity.

    def add(self, word: _Word) -> None:
        if word.role == "qualifier":
            self.qualifiers.update(word.keys)
        elif word.role == "negation":
            self.negated = True
        elif word.role == "preposition":
            self.complete = bool(self.keys)
        elif word.role != "filler" and not self.complete:
            # English and Chinese both put the thing last: "pool" only describes a "pool cover".
            self.keys = () if word.only_alone and self.has_noun else word.keys
            self.has_noun = True


class _Vocabulary:
    def __init__(self, text: str) -> None:
        data = tomllib.loads(text)
        self.classes: dict[str, Amenity] = {}
        self.words: dict[Tokens, _Word] = {(",",): _Word("list"), (":",): _Word("detail")}
        self.refinements: dict[str, list[tuple[str, set[str]]]] = {}
        for role, terms in data["grammar"].items():
            self.words |= dict.fromkeys(_expand(terms), _Word(role))
        for name, terms in data["qualifiers"].items():
            self.words |= dict.fromkeys(_expand(terms), _Word("qualifier", (name,)))
        for parent, entries in data["under"].items():
            for key, entry in entries.items():
                self._add_class(key, "" if parent == "top" else parent, entry)
        self.prefixes = {term[:end] for term in self.words for end in range(1, len(term) + 1)}

    def _add_class(self, key: str, parent: str, entry: dict[str, str]) -> None:
        kind = entry.get("kind", "")
        self.classes[key] = Amenity(
            key=key,
            iri=TAO + entry["tao"] if "tao" in entry else OURS + key.title().replace("_", ""),
            parent=parent,
            en=entry["en"],
            zh=entry["zh"],
            is_group=kind == "group",
            addable=kind == "addable",
            benefit=kind != "drawback",
            topic=entry.get("topic", self.classes[parent].topic if parent else ""),
        )
        if "when" in entry:
            self.refinements.setdefault(parent, []).append((key, set(entry["when"].split())))
        elif kind != "group":
            for term in [entry["en"], entry["zh"], *entry.get("terms", "").split(",")]:
                for tokens in _expand(term):
                    # A term may name two classes, as "washer-dryer" does.
                    known = self.words.get(tokens, UNKNOWN)
                    keys = (*known.keys, key) if known.role == "amenity" else (key,)
                    self.words[tokens] = _Word("amenity", keys, "=" in term)

    def named_by(self, label: str) -> Iterator[str]:
        for phrase in _resolve(self._phrases(label)):
            for key in phrase.keys:
                yield from self._refined(key, phrase.qualifiers)

    def _refined(self, key: str, qualifiers: set[str]) -> Iterator[str]:
        yield key
        for child, when in self.refinements.get(key, ()):
            # "Free for an hour, then paid" is not free.
            if when & qualifiers and not ("free" in when and "paid" in qualifiers):
                yield from self._refined(child, qualifiers)

    def _phrases(self, label: str) -> list[_Phrase]:
        phrases = [_Phrase("list")]
        for word in self._read(_tokens(label)):
            if word.role in ("list", "and", "with", "detail"):
                phrases.append(_Phrase(word.role))
            elif word.role == "without":
                phrases.append(_Phrase("with", negated=True))
            else:
                phrases[-1].add(word)
        return phrases

    def _read(self, tokens: Tokens) -> Iterator[_Word]:
        """Yield the longest term at each place. No term is long, so the time is linear."""
        start = 0
        while start < len(tokens):
            word = _Word("filler") if tokens[start].isdigit() else UNKNOWN
            after = end = start + 1
            while end <= len(tokens) and tokens[start:end] in self.prefixes:
                if tokens[start:end] in self.words:
                    word, after = self.words[tokens[start:end]], end
                end += 1
            yield word
            start = after


def _resolve(phrases: list[_Phrase]) -> list[_Phrase]:
    """Return the phrases that affirm an amenity, each with the qualifiers from its details."""
    subjects: list[_Phrase] = []
    previous = _Phrase("list")
    all_absent = in_details = False
    for phrase in phrases:
        if phrase.opened_by == "detail" and previous.negated and not subjects:
            all_absent = all_absent or not previous.has_noun  # "Unavailable: Wifi, TV"
        if phrase.opened_by == "and" and previous.negated and previous.keys:
            phrase.negated = True  # "No TV or wifi"
        in_details = in_details or phrase.opened_by in ("detail", "with")
        if phrase.keys:
            subjects.append(phrase)
        elif subjects and (in_details or not phrase.has_noun):
            if not phrase.negated:
                subjects[-1].qualifiers |= phrase.qualifiers  # "Parking (free)"
            elif not phrase.has_noun and not phrase.qualifiers and previous is subjects[-1]:
                previous.negated = True  # "Wifi: not available"
        previous = phrase
    return [] if all_absent else [phrase for phrase in subjects if not phrase.negated]


def _tokens(text: str) -> Tokens:
    plain = UNSPOKEN.sub("", unicodedata.normalize("NFKD", text).casefold().translate(SIMPLIFIED))
    tokens = (MARKS.get(token, token) for token in TOKEN.findall(plain))
    return tuple(_singular(token) for token in tokens if token)


def _singular(word: str) -> str:
    return word[:-3] + "y" if word.endswith("ies") else PLURAL.sub("", word)


def _expand(terms: str) -> Iterator[Tokens]:
    for term in terms.split(","):
        parts = CHOICE.split(term.strip())
        choices = [part.split("/") if index % 2 else [part] for index, part in enumerate(parts)]
        yield from filter(None, (_tokens("".join(choice)) for choice in product(*choices)))


def _folded(label: str) -> str:
    return " ".join(label.casefold().split())


@cache
def _vocabulary() -> _Vocabulary:
    return _Vocabulary(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


class Amenities:
    """Maps labels to our classes. A label left over may match an `extra` class by exact name."""

    def __init__(self, extra: Sequence[Amenity] = ()) -> None:
        self.classes: dict[str, Amenity] = dict(_vocabulary().classes)
        self._extra_keys: dict[str, str] = {}
        for amenity in extra:
            if amenity.key not in self.classes:
                self.classes[amenity.key] = amenity
                for label in filter(None, (_folded(amenity.en), _folded(amenity.zh))):
                    self._extra_keys.setdefault(label, amenity.key)
        self._cached_map = lru_cache(CACHED_LABELS)(self._map)

    def map(self, label: str) -> tuple[str, ...]:
        """Return the most specific classes that the label names, which may be none."""
        return self._map(label) if len(label) > LONGEST_CACHED_LABEL else self._cached_map(label)

    def _map(self, label: str) -> tuple[str, ...]:
        keys = dict.fromkeys(_vocabulary().named_by(label))
        if not keys and (extra := self._extra_keys.get(_folded(label))):
            return (extra,)
        ancestors = {ancestor for key in keys for ancestor in self.lineage(key)[1:]}
        return tuple(key for key in keys if key not in ancestors)

    def lineage(self, key: str) -> tuple[str, ...]:
        """Return the key and its ancestors, nearest first."""
        keys = {key: None}
        # Stored extra classes may name a parent that has since left the vocabulary.
        while (key := self.classes[key].parent) in self.classes and key not in keys:
            keys[key] = None
        return tuple(keys)

    def held(self, labels: Iterable[str]) -> set[str]:
        """Return all the classes that the labels name, with their ancestors."""
        return {held for label in labels for key in self.map(label) for held in self.lineage(key)}

    def unmapped(self, labels: Iterable[str]) -> Counter[str]:
        return Counter(label for label in labels if not self.map(label))
