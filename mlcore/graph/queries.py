"""Reads the models' inputs from the graph with three SPARQL queries, as Cadeddu et al. do.

One gives an offer's texts and numbers, one its amenities, and one the places that it names.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from rdflib import Graph
from rdflib.plugins.sparql import prepareQuery

from mlcore.graph.build import OFFERS_AT_ONCE, build_graph, node
from mlcore.graph.knowledge import Knowledge
from mlcore.graph.offer import Offer
from mlcore.graph.outcome import Outcome
from mlcore.graph.terms import PREFIXES, TAO

WORDS = {
    "name": "gr:name",
    "description": "schema:subjectOf/schema:text",
    "room_type": "gr:includes/schema:accommodationCategory",
    "property_type": "gr:includes/tao:partOf/hp:propertyType",
    "neighbourhood": "gr:includes/tao:partOf/schema:containedInPlace/rdfs:label",
}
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
# These follow from the outcome. They are in a graph only when it is built with outcomes.
HOST_NUMBERS = {
    "available_days": "hp:availableDays",
    "days_as_host": "hp:daysAsHost",
    "host_listings_anywhere": "hp:hostListingsAnywhere",
    "response_rate": "hp:responseRate",
    "acceptance_rate": "hp:acceptanceRate",
    "superhost": "hp:superhost",
}
REVIEW_NUMBERS = {
    "review_count": "schema:aggregateRating/schema:reviewCount",
    "reviews_last_year": "hp:reviewsLastYear",
    "days_since_first_review": "hp:daysSinceFirstReview",
    "days_since_last_review": "hp:daysSinceLastReview",
}

# Parsed once, on import, because rdflib's parser is not thread-safe.
_TEXT_AND_NUMBERS = prepareQuery(
    "SELECT ?offer ?field ?value WHERE {"
    + " UNION ".join(
        f'{{ ?offer {path} ?value BIND ("{name}" AS ?field) }}'
        for name, path in (WORDS | NUMBERS | HOST_NUMBERS | REVIEW_NUMBERS).items()
    )
    + "}",
    initNs=PREFIXES,
)
# Two kinds of row: joined in the query, the hierarchy would be walked again for every offer.
_AMENITIES = prepareQuery(
    """SELECT ?offer ?amenity ?class WHERE {
        { ?offer gr:includes/tao:feature ?amenity }
        UNION
        { ?amenity a tao:LocationAmenity ; a/rdfs:subClassOf* ?class }
    }""",
    initNs=PREFIXES,
)
_ENTITIES = prepareQuery(
    "SELECT ?offer ?entity WHERE { ?offer schema:subjectOf/schema:mentions ?entity }",
    initNs=PREFIXES,
)


@dataclass(slots=True)
class Facts:
    """Holds what the graph says of one offer. What the offer does not state is absent."""

    words: dict[str, str] = field(default_factory=dict)
    numbers: dict[str, float] = field(default_factory=dict)
    # IRIs of classes, and of those above them. An unmapped amenity stands for itself.
    amenities: set[str] = field(default_factory=set)
    entities: set[str] = field(default_factory=set)

    @property
    def text(self) -> str:
        return ". ".join(self.words[part] for part in ("name", "description") if part in self.words)


def draw_facts(
    offers: Sequence[Offer],
    knowledge: Knowledge,
    outcomes: Sequence[Outcome] = (),
    progress: Callable[[int], object] = lambda count: None,
) -> list[Facts]:
    facts: list[Facts] = []
    for start in range(0, len(offers), OFFERS_AT_ONCE):
        batch = slice(start, start + OFFERS_AT_ONCE)
        keys = [str(position) for position in range(len(offers[batch]))]
        facts += _query(build_graph(keys, offers[batch], knowledge, outcomes[batch]), keys)
        progress(len(keys))
    return facts


def _query(graph: Graph, keys: list[str]) -> list[Facts]:
    run: Any = graph.query  # rdflib's own type covers every kind of query.
    facts = {node("offer", key): Facts() for key in keys}
    for offer, name, value in run(_TEXT_AND_NUMBERS):
        if (name := sys.intern(str(name))) in WORDS:
            facts[offer].words[name] = str(value)
        else:
            facts[offer].numbers[name] = float(value.toPython())
    holders, classes = [], defaultdict(set)
    for offer, amenity, above in run(_AMENITIES):
        if offer:
            holders.append((offer, amenity))
        elif above != TAO.LocationAmenity:
            classes[amenity].add(sys.intern(str(above)))
    for offer, amenity in holders:
        facts[offer].amenities |= classes[amenity] or {str(amenity)}
    for offer, entity in run(_ENTITIES):
        facts[offer].entities.add(sys.intern(str(entity)))
    return list(facts.values())
