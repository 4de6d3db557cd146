"""Gathers every phrase that the offline linker knows in one market."""

from collections.abc import Iterable, Sequence
from urllib.parse import quote

from mlcore.geography import Point
from mlcore.linking.entities import Entity
from mlcore.linking.geonames import places_near
from mlcore.linking.offline import Entry, Needs
from mlcore.linking.recurring import recurring_names
from mlcore.linking.usage import Usage, usage_of
from mlcore.linking.variants import only_qualifies, spelling_of
from mlcore.linking.vocabulary import FILLERS, GENERIC, KINDS, LOOKALIKES, NOT_IN_NAMES, ORDINARY
from mlcore.linking.words import Phrase, phrase_of, split

MAX_NEIGHBOURHOODS = 2000
MIN_HOSTS_FOR_ANY_CASE = 3
ORDINARY_SHARE = 0.25  # With more of its use in lower case, a name is an ordinary word too.
_ORDINARY_WORDS = ORDINARY | GENERIC | FILLERS | NOT_IN_NAMES


def market_gazetteer(
    texts: Sequence[str],
    hosts: Sequence[str],
    points: Sequence[Point],
    neighbourhoods: Iterable[str],
) -> dict[Phrase, Entry]:
    descriptions = [(host, split(text)) for host, text in sorted({*zip(hosts, texts, strict=True)})]
    names: dict[Phrase, Entity] = {}  # The first source to give a name keeps it.
    for place in places_near(points):
        for name in (place.entity.label, *place.chinese_names):
            names.setdefault(phrase_of(name), place.entity)
    for name in sorted({" ".join(name.split()) for name in neighbourhoods})[:MAX_NEIGHBOURHOODS]:
        if any(map(str.isalpha, name)):
            names.setdefault(phrase_of(name), _local_place(name))
    _add_recurring(names, recurring_names(descriptions, names))

    usage = usage_of(names, descriptions)
    return (
        {phrase: Entry(entity, _needs(phrase, usage[phrase])) for phrase, entity in names.items()}
        | {phrase: Entry(entity) for phrase, entity in KINDS.items()}
        | dict.fromkeys(LOOKALIKES, Entry(None))
    )


def _add_recurring(names: dict[Phrase, Entity], recurring: dict[Phrase, str]) -> None:
    known = {*names, *recurring}
    by_spelling = {spelling_of(phrase): entity for phrase, entity in reversed(names.items())}
    for phrase, name in recurring.items():
        if phrase not in names and not only_qualifies(phrase, name, known):
            names[phrase] = by_spelling.setdefault(spelling_of(phrase), _local_place(name))


def _local_place(name: str) -> Entity:
    return Entity("urn:hotelplatform:place:" + quote(name, safe="", errors="replace"), name)


def _needs(phrase: Phrase, usage: Usage) -> Needs:
    looks_ordinary = usage.lower_case_share > ORDINARY_SHARE or _ORDINARY_WORDS.issuperset(phrase)
    if looks_ordinary:
        return Needs.CAPITAL_AND_CUE if len(phrase) == 1 else Needs.CAPITAL
    return Needs.NOTHING if len(usage.capitalised) >= MIN_HOSTS_FOR_ANY_CASE else Needs.CAPITAL
