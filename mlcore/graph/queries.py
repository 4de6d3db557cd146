"""Draws each offer's facts from the graph. These queries are the only source of features."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from rdflib import Graph
from rdflib.plugins.sparql import prepareQuery

from mlcore.graph.build import PREFIXES, build_graph, offer_node
from mlcore.graph.offer import Offer

TEXTS = {"name": "gr:name", "description": "gr:description"}
NUMBERS = {
    "price": "gr:hasPriceSpecification/gr:hasCurrencyValue",
    "minimum_nights": "hp:minimumNights",
    "maximum_nights": "hp:maximumNights",
    "instant_bookable": "hp:instantBookable",
    "host_listings": "hp:hostListings",
    "accommodates": "gr:includes/hp:maximumGuests",
    "bedrooms": "gr:includes/schema:numberOfBedrooms",
    "bathrooms": "gr:includes/schema:numberOfBathroomsTotal",
    "beds": "gr:includes/hp:beds",
    "latitude": "gr:includes/tao:partOf/schema:latitude",
    "longitude": "gr:includes/tao:partOf/schema:longitude",
}
TAGS = {
    "room_type": "gr:includes/schema:accommodationCategory",
    "property_type": "gr:includes/tao:partOf/hp:propertyType",
    "neighbourhood": "gr:includes/tao:partOf/schema:containedInPlace/rdfs:label",
    "amenity": "gr:includes/tao:feature/rdfs:label",
}

# Parsed once, on import, because rdflib's parser is not thread-safe.
_QUERIES = {
    name: prepareQuery(f"SELECT ?offer ?value WHERE {{ ?offer {path} ?value }}", initNs=PREFIXES)
    for name, path in (TEXTS | NUMBERS | TAGS).items()
}


@dataclass
class Facts:
    text: str = ""
    numbers: dict[str, float] = field(default_factory=dict)
    tags: set[str] = field(default_factory=set)


def draw_facts(offers: Sequence[Offer]) -> list[Facts]:
    """The facts of each offer, in order."""
    graph = build_graph(offers)
    facts = {offer_node(position): Facts() for position in range(len(offers))}
    for name in TEXTS:
        for node, value in _select(graph, name):
            facts[node].text = f"{facts[node].text} {value}".strip()
    for name in NUMBERS:
        for node, value in _select(graph, name):
            facts[node].numbers[name] = float(value.toPython())
    for name in TAGS:
        for node, value in _select(graph, name):
            facts[node].tags.add(f"{name}={value}")
    return list(facts.values())


def _select(graph: Graph, name: str) -> Any:
    return graph.query(_QUERIES[name])
