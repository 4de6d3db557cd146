"""Describes offers in TAO, schema.org and GoodRelations terms, and ours where those have none."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from urllib.parse import quote

from rdflib import RDF, RDFS, XSD, Graph, Literal, URIRef

from mlcore.graph.amenities import Amenities
from mlcore.graph.knowledge import Knowledge
from mlcore.graph.offer import Offer
from mlcore.graph.outcome import Outcome
from mlcore.graph.terms import GR, HP, PREFIXES, SCHEMA, TAO

Statement = tuple[URIRef, URIRef, object]

OFFERS_AT_ONCE = 250  # An offer's statements do not depend on the others, so memory stays flat.
# A facility gets the class of the first of these words that its property type contains.
FACILITIES = {
    "aparthotel": TAO.Aparthotel,
    "hostel": TAO.Hostel,
    "hotel": TAO.Hotel,
    "bed and breakfast": TAO.BedAndBreakfast,
    "resort": TAO.Resort,
    "boat": TAO.Boat,
    "campsite": TAO.Campground,
    "loft": TAO.Loft,
    "villa": TAO.Villa,
    "bungalow": TAO.Bungalow,
    "guesthouse": TAO.GuestHouse,
    **dict.fromkeys(("apartment", "rental unit", "condo"), TAO.Apartment),
    **dict.fromkeys(("house", "home", "cottage"), TAO.House),
}
ACCOMMODATIONS = {
    "entire home/apt": TAO.EntirePlace,
    "private room": TAO.Room,
    "shared room": TAO.SharedRoom,
    "hotel room": TAO.HotelRoom,
}


def build_graph(
    keys: Sequence[str],
    offers: Sequence[Offer],
    knowledge: Knowledge,
    outcomes: Sequence[Outcome] = (),
) -> Graph:
    """Build the graph. `keys` name the offers' nodes, so that one listing can appear twice."""
    graph = Graph(store="SimpleMemory", bind_namespaces="core")
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace)
    for subject, predicate, value in _statements(keys, offers, knowledge, outcomes):
        if isinstance(value, URIRef):
            graph.add((subject, predicate, value))
        elif isinstance(value, float):  # As a double, Turtle would keep only seven digits.
            graph.add((subject, predicate, Literal(value, datatype=XSD.float)))
        elif value not in (None, ""):
            graph.add((subject, predicate, value if isinstance(value, Literal) else Literal(value)))
    return graph


def turtle(
    offers: Sequence[Offer], outcomes: Sequence[Outcome], knowledge: Knowledge
) -> Iterator[str]:
    """Yield a market's graph in pieces that together are one Turtle document."""
    for start in range(0, len(offers), OFFERS_AT_ONCE):
        batch = slice(start, start + OFFERS_AT_ONCE)
        keys = [offer.external_id for offer in offers[batch]]
        graph = build_graph(keys, offers[batch], knowledge, outcomes[batch])
        yield graph.serialize(format="turtle")


@lru_cache(maxsize=4096)
def node(kind: str, key: str) -> URIRef:
    return HP[f"{kind}:{quote(key, safe='')}"]


def _statements(
    keys: Sequence[str], offers: Sequence[Offer], knowledge: Knowledge, outcomes: Sequence[Outcome]
) -> Iterator[Statement]:
    mentions = knowledge.linker.link([offer.text for offer in offers])
    for key, offer, entities in zip(keys, offers, mentions, strict=True):
        yield from _offering(key, offer)
        yield from _accommodation(key, offer)
        yield from _facility(key, offer)
        for entity in entities:
            yield node("description", key), SCHEMA.mentions, URIRef(entity.iri)
            yield URIRef(entity.iri), RDFS.label, entity.label
    labels = {label.casefold() for offer in offers for label in offer.amenities}
    yield from _amenities(labels, knowledge.amenities)
    for key, outcome in zip(keys, outcomes, strict=False):
        yield from _track_record(key, outcome)


def _offering(key: str, offer: Offer) -> Iterator[Statement]:
    offering, price, description = (node(kind, key) for kind in ("offer", "price", "description"))
    yield offering, RDF.type, GR.Offering
    yield offering, SCHEMA.identifier, offer.external_id
    yield offering, GR.name, offer.plain_name
    yield offering, SCHEMA.subjectOf, description
    yield description, RDF.type, TAO.LodgingDescription
    yield description, SCHEMA.text, offer.plain_description
    yield offering, HP.minimumNights, offer.minimum_nights
    yield offering, HP.maximumNights, offer.maximum_nights
    yield offering, HP.instantBookable, offer.instant_bookable
    yield offering, HP.hostListings, offer.host_listings
    yield offering, GR.includes, node("accommodation", key)
    if offer.price is not None:
        yield offering, GR.hasPriceSpecification, price
        yield price, RDF.type, GR.UnitPriceSpecification
        yield price, GR.hasCurrencyValue, float(offer.price)
        yield price, GR.hasUnitOfMeasurement, "DAY"


def _accommodation(key: str, offer: Offer) -> Iterator[Statement]:
    unit = node("accommodation", key)
    yield unit, RDF.type, TAO.Accommodation
    yield unit, RDF.type, ACCOMMODATIONS.get(offer.room_type.casefold())
    yield unit, SCHEMA.accommodationCategory, offer.room_type
    yield unit, HP.maximumGuests, offer.accommodates
    yield unit, SCHEMA.numberOfBedrooms, offer.bedrooms
    yield unit, SCHEMA.numberOfBathroomsTotal, offer.bathrooms
    yield unit, HP.beds, offer.beds
    yield unit, TAO.partOf, node("facility", key)
    for label in offer.amenities:
        yield unit, TAO.feature, node("amenity", label.casefold())


def _facility(key: str, offer: Offer) -> Iterator[Statement]:
    facility, kind = node("facility", key), offer.property_type.casefold()
    yield facility, RDF.type, TAO.LodgingFacility
    yield facility, RDF.type, next((FACILITIES[word] for word in FACILITIES if word in kind), None)
    yield facility, HP.propertyType, offer.property_type
    yield facility, SCHEMA.latitude, offer.latitude
    yield facility, SCHEMA.longitude, offer.longitude
    if offer.neighbourhood:
        place = node("neighbourhood", offer.neighbourhood)
        yield facility, SCHEMA.containedInPlace, place
        yield place, RDF.type, SCHEMA.Place
        yield place, RDFS.label, offer.neighbourhood


def _amenities(labels: set[str], amenities: Amenities) -> Iterator[Statement]:
    for label in labels:
        amenity = node("amenity", label)
        yield amenity, RDFS.label, label
        yield amenity, RDF.type, TAO.LocationAmenity  # All that is known of an unmapped one.
        for key in amenities.map(label):
            yield amenity, RDF.type, URIRef(amenities.classes[key].iri)
    for key in amenities.held(labels):
        held = amenities.classes[key]
        above = URIRef(amenities.classes[held.parent].iri) if held.parent else TAO.LocationAmenity
        yield URIRef(held.iri), RDFS.subClassOf, above
        yield URIRef(held.iri), RDFS.label, Literal(held.en, lang="en")
        if held.zh:
            yield URIRef(held.iri), RDFS.label, Literal(held.zh, lang="zh")


def _track_record(key: str, outcome: Outcome) -> Iterator[Statement]:
    offering, rating = node("offer", key), node("rating", key)
    yield offering, SCHEMA.aggregateRating, rating
    yield rating, RDF.type, SCHEMA.AggregateRating
    yield rating, SCHEMA.ratingValue, outcome.rating
    yield rating, SCHEMA.reviewCount, outcome.review_count
    yield offering, HP.reviewsLastYear, outcome.reviews_last_year
    yield offering, HP.daysSinceFirstReview, outcome.days_since(outcome.first_review)
    yield offering, HP.daysSinceLastReview, outcome.days_since(outcome.last_review)
    yield offering, HP.availableDays, outcome.available_days
    yield offering, HP.daysAsHost, outcome.days_since(outcome.host_since)
    yield offering, HP.hostListingsAnywhere, outcome.host_listings_anywhere
    yield offering, HP.responseRate, outcome.response_rate
    yield offering, HP.acceptanceRate, outcome.acceptance_rate
    yield offering, HP.superhost, outcome.superhost
