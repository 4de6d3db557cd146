"""The vocabularies that a market's graph is written in."""

from rdflib import RDFS, Namespace

TAO = Namespace("http://purl.org/tao/ns#")
GR = Namespace("http://purl.org/goodrelations/v1#")
SCHEMA = Namespace("http://schema.org/")
HP = Namespace("urn:hotelplatform:")  # Ours, where the others have no term.
PREFIXES = {"tao": TAO, "gr": GR, "schema": SCHEMA, "hp": HP, "rdfs": RDFS}
