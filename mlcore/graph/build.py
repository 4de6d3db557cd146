"""Describes offers in TAO, schema.org and GoodRelations terms, and ours where those have none."""

import html
import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from rdflib import RDF, RDFS, Graph, Literal, Namespace, URIRef

from mlcore.graph.offer import Offer

TAO = Namespace("http://purl.org/tao/ns#")
GR = Namespace("http://purl.org/goodrelations/v1#")
SCHEMA = Namespace("http://schema.org/")
HP = Namespace("urn:hotelplatform:")
PREFIXES = {"tao": TAO, "gr": GR, "schema": SCHEMA, "hp": HP, "rdfs": RDFS}

# Snapshots from May 2023 to January 2024 put the rating in the name: "Home · ★4.78 · 2 beds".
_RATING_IN_NAME = re.compile(r" [·/] [★*?](?:\d[.,]\d+|New\b)|★\d[.,]\d+")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def build_graph(offers: Iterable[Offer]) -> Graph:
    graph = Graph()
    for position, offer in enumerate(offers):
        for subject, predicate, value in _statements(position, offer):
            if value not in (None, ""):
                graph.add(
                    (subject, predicate, value if isinstance(value, URIRef) else Literal(value))
                )
    return graph


def offer_node(position: int) -> URIRef:
    """Named by position, not id, so that two versions of one listing can stand side by side."""
    return _node("offer", str(position))


def _node(kind: str, key: str) -> URIRef:
    return HP[f"{kind}:{quote(key, safe='')}"]


def _statements(position: int, offer: Offer) -> Iterator[tuple[URIRef, URIRef, object]]:
    offering = offer_node(position)
    price, unit, facility = (
        _node(kind, str(position)) for kind in ("price", "accommodation", "facility")
    )
    yield offering, RDF.type, GR.Offering
    yield offering, SCHEMA.identifier, offer.external_id
    yield offering, GR.name, _plain(_RATING_IN_NAME.sub("", offer.name))
    yield offering, GR.description, _plain(offer.description)
    yield offering, HP.minimumNights, offer.minimum_nights
    yield offering, HP.maximumNights, offer.maximum_nights
    yield offering, HP.instantBookable, offer.instant_bookable
    yield offering, HP.hostListings, offer.host_listings
    if offer.price is not None:
        yield offering, GR.hasPriceSpecification, price
        yield price, RDF.type, GR.UnitPriceSpecification
        yield price, GR.hasCurrencyValue, offer.price

    yield offering, GR.includes, unit
    yield unit, RDF.type, TAO.Accommodation
    yield unit, SCHEMA.accommodationCategory, offer.room_type
    yield unit, HP.maximumGuests, offer.accommodates
    yield unit, SCHEMA.numberOfBedrooms, offer.bedrooms
    yield unit, SCHEMA.numberOfBathroomsTotal, offer.bathrooms
    yield unit, HP.beds, offer.beds
    for label in map(str.casefold, offer.amenities):
        amenity = _node("amenity", label)
        yield unit, TAO.feature, amenity
        yield amenity, RDF.type, TAO.LocationAmenity
        yield amenity, RDFS.label, label

    yield unit, TAO.partOf, facility
    yield facility, RDF.type, TAO.LodgingFacility
    yield facility, HP.propertyType, offer.property_type
    yield facility, SCHEMA.latitude, offer.latitude
    yield facility, SCHEMA.longitude, offer.longitude
    if offer.neighbourhood:
        place = _node("place", offer.neighbourhood)
        yield facility, SCHEMA.containedInPlace, place
        yield place, RDF.type, SCHEMA.Place
        yield place, RDFS.label, offer.neighbourhood


def _plain(markup: str) -> str:
    return " ".join(html.unescape(_TAG.sub(" ", markup)).split())
