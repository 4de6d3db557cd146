"""Reads one term of the vocabulary: plain words, [this/that], {a named list} and the gap mark."""

import re
from collections.abc import Mapping, Sequence

from mlcore.topics.tokens import STOP, tokenize

Words = tuple[str, ...]
Choice = frozenset[Words]
Term = tuple[Choice, ...]

GAP: Choice = frozenset()
_MARKS = re.compile(r"(\.\.\.|…+|\[[^\[\]]*\]|\{[^{}]*\})")


class TermError(ValueError):
    """Its message completes the sentence 'the term ...'."""


def parse_choice(options: Sequence[str]) -> Choice:
    if any(_MARKS.search(option) for option in options):
        raise TermError("has a mark inside a choice or list, where only plain words may stand")
    choice = frozenset(tuple(tokenize(option)) for option in options)
    if not choice or () in choice:
        raise TermError("has an empty choice")
    return choice


def parse_term(written: str, lists: Mapping[str, Choice]) -> Term:
    term: list[Choice] = []
    for index, part in enumerate(_MARKS.split(written)):
        if index % 2 == 0:
            if any(bracket in part for bracket in "[]{}"):
                raise TermError("has an unpaired bracket")
            term.extend(frozenset({(token,)}) for token in tokenize(part))
        elif part[0] == "[":
            term.append(parse_choice(part[1:-1].split("/")))
        elif part[0] != "{":
            term.append(GAP)
        elif part[1:-1] in lists:
            term.append(lists[part[1:-1]])
        else:
            raise TermError("names a list that is not under [lists]")
    if all(words == (STOP,) for choice in term for words in choice):
        raise TermError("is empty")
    if GAP in (term[0], term[-1]):
        raise TermError("begins or ends with a gap")
    return tuple(term)
