"""Finds many terms at once. The work from each token is bounded by the terms, not by the text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mlcore.topics.terms import GAP, Choice, Term, Words
from mlcore.topics.tokens import is_han

GAP_WIDTH = 6  # Han characters; any other word counts as two.


class Match(NamedTuple):
    start: int
    end: int
    name: str
    role: str


@dataclass(eq=False, slots=True)
class _Node:
    by_token: dict[str, list["_Node"]] = field(default_factory=dict)
    by_choice: dict[Choice, "_Node"] = field(default_factory=dict)
    after_gap: "_Node | None" = None
    labels: tuple[tuple[str, str], ...] = ()


def _forms(word: str) -> tuple[str, ...]:
    """A singular also matches its plural, but not the reverse: "flies" must not match "fly"."""
    if len(word) < 3 or not word.isascii() or not word.isalpha():
        return (word,)
    if word.endswith(("s", "x", "ch", "sh")):
        return word, word + "es"
    if word.endswith("y"):
        return word, word + "s", word[:-1] + "ies"
    return (word, word + "s", word + "es") if word.endswith("o") else (word, word + "s")


def _link(node: _Node, word: str, target: _Node) -> None:
    for form in _forms(word):
        node.by_token.setdefault(form, []).append(target)


def _extend(node: _Node, choice: Choice) -> _Node:
    if choice == GAP:
        node.after_gap = node.after_gap or _Node()
        return node.after_gap
    if choice not in node.by_choice:
        node.by_choice[choice] = _Node()
        inner: dict[Words, _Node] = {(): node}
        for words in choice:
            for length in range(1, len(words)):
                if words[:length] not in inner:
                    inner[words[:length]] = _Node()
                    _link(inner[words[: length - 1]], words[length - 1], inner[words[:length]])
            _link(inner[words[:-1]], words[-1], node.by_choice[choice])
    return node.by_choice[choice]


class Index:
    def __init__(
        self, entries: Iterable[tuple[Term, str, str]], barriers: frozenset[str] = frozenset()
    ) -> None:
        """Entries are (term, name, role). No gap passes over punctuation or a barrier."""
        self._root = _Node()
        self._barriers = barriers
        for term, name, role in entries:
            node = self._root
            for choice in term:
                node = _extend(node, choice)
            if (name, role) not in node.labels:
                node.labels += ((name, role),)

    def find(self, tokens: Sequence[str]) -> list[Match]:
        """Every match, overlapping ones too, in order of start."""
        found: list[Match] = []
        first = self._root.by_token
        for start, token in enumerate(tokens):
            if token in first:
                self._follow(tokens, start, first[token], found)
        return found

    def _follow(
        self, tokens: Sequence[str], start: int, nodes: list[_Node], found: list[Match]
    ) -> None:
        gaps: dict[_Node, int] = {}  # The width that each open gap has left.
        position = start + 1
        while nodes or gaps:
            token = tokens[position] if position < len(tokens) else ""
            following: list[_Node] = []
            for node in nodes:
                for name, role in node.labels:
                    found.append(Match(start, position, name, role))
                if token in node.by_token:
                    following += node.by_token[token]
                if node.after_gap:
                    gaps[node.after_gap] = GAP_WIDTH
            if gaps:
                for node in gaps:
                    if token in node.by_token:
                        following += node.by_token[token]
                if token.isalnum() and token not in self._barriers:
                    width = 1 if is_han(token) else 2
                    gaps = {node: left - width for node, left in gaps.items() if left >= width}
                else:
                    gaps = {}
            nodes = list(dict.fromkeys(following)) if len(following) > 1 else following
            position += 1
