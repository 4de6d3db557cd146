"""The word lists that ship with the offline linker."""

import tomllib
from importlib.resources import files
from typing import Any

from mlcore.linking.entities import Entity
from mlcore.linking.words import Phrase, is_chinese, phrase_of, phrases

TAO = "http://purl.org/tao/ns#"


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(files("mlcore.linking").joinpath(name).read_text(encoding="utf-8"))


def _with_plurals(listed: str) -> list[Phrase]:
    forms = []
    for phrase in sorted(phrases(listed)):
        *opening, last = phrase
        forms.append(phrase)
        if last.endswith(("ch", "sh", "s", "x")):
            forms.append((*opening, last + "es"))
        elif last.endswith("y") and last[-2] not in "aeou":
            forms.append((*opening, last[:-1] + "ies"))
        elif not is_chinese(last):
            forms.append((*opening, last + "s"))
    return forms


_kinds, _names = _read("kinds.toml"), _read("names.toml")

KINDS = {
    phrase: Entity(TAO + name, listed.split(",")[0].capitalize())
    for name, listed in _kinds["kinds"].items()
    for phrase in _with_plurals(listed)
}
LOOKALIKES = frozenset(_with_plurals(_kinds["lookalikes"])) | phrases(_kinds["verbs"])

CUES = phrases(_names["cues"])
WEAK_CUES = phrases(_names["weak_cues"])
AFTER_TOWNS = phrases(_names["after_towns"])
QUALIFIERS = phrases(_names["qualifiers"])
CHINESE_CUES: list[str] = _names["chinese_cues"].split()
CHINESE_HEADS: list[str] = _names["chinese_heads"].split()


def _words(name: str) -> frozenset[str]:
    return frozenset(phrase_of(" ".join(_names[name].split())))


LAST_HEADS = _words("last_heads")
FIRST_HEADS = _words("first_heads")
FILLERS = _words("fillers")
NOT_IN_NAMES = _words("not_in_names")
GENERIC = _words("generic")
DIRECTIONS = _words("directions")
ORDINARY = _words("ordinary")
