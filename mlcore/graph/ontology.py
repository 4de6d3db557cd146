"""Reads the amenity classes of a TAO ontology file that a user supplies."""

import io
import re
from collections import deque
from xml.parsers import expat

from rdflib import RDFS, Graph, Literal, URIRef

from mlcore.errors import UserError
from mlcore.graph.amenities import TAO, Amenities, Amenity
from mlcore.packing import GZIP_ERRORS, gunzipped

ROOT = URIRef(TAO + "LocationAmenity")
MAX_BYTES = 20_000_000
MAX_ENTITIES = 100
MAX_TEXT_PIECES = 2_000
XML_START = re.compile(rb"\s*<(?:[?!]|[\w.:-]+\s)")


def read_ontology(data: bytes) -> list[Amenity]:
    """Return the subclasses of tao:LocationAmenity that our vocabulary lacks, parents first."""
    graph = _parse(_unpack(data))
    if (None, RDFS.subClassOf, ROOT) not in graph:
        raise UserError("The file is not the TAO ontology: it has no tao:LocationAmenity classes.")
    ours = {amenity.iri: amenity.key for amenity in Amenities().classes.values()}
    found: dict[str, Amenity] = {}
    seen = {ROOT}
    queue = deque([(ROOT, "")])
    while queue:
        above, parent = queue.popleft()
        subclasses = graph.subjects(RDFS.subClassOf, above)
        below = {node for node in subclasses if isinstance(node, URIRef)}
        for node in sorted(below - seen):
            seen.add(node)
            name = re.split(r"[#/:]", node)[-1]
            key = ours.get(str(node), "tao_" + name)
            if str(node) not in ours and key not in found:
                found[key] = Amenity(
                    key=key,
                    iri=str(node),
                    parent=parent,
                    en=_label(graph, node, "en") or _label(graph, node, "") or name,
                    zh=_label(graph, node, "zh"),
                    is_group=False,
                    addable=False,
                    benefit=True,
                    topic="",
                )
            queue.append((node, key))
    return list(found.values())


def _unpack(data: bytes) -> bytes:
    try:
        data = gunzipped(io.BytesIO(data)).read(MAX_BYTES + 1)
    except GZIP_ERRORS:
        raise UserError("The ontology file is a damaged gzip archive.") from None
    if len(data) > MAX_BYTES:
        raise UserError(
            "The ontology is larger than {limit} MB unpacked.", limit=MAX_BYTES // 10**6
        )
    return data.removeprefix(b"\xef\xbb\xbf")


def _parse(data: bytes) -> Graph:
    is_xml = XML_START.match(data)
    try:
        if is_xml:
            _check_xml(data)
        # A stream and a fixed format, so that rdflib neither guesses JSON-LD nor opens a URL.
        return Graph().parse(io.BytesIO(data), format="xml" if is_xml else "turtle", publicID=TAO)
    except UserError:
        raise
    except Exception:  # rdflib's parsers raise many kinds, even AssertionError and IndexError.
        raise UserError("The file is not an ontology in RDF/XML or Turtle.") from None


def _check_xml(data: bytes) -> None:
    """Refuse XML that would fetch something, swell, or keep rdflib busy for hours."""
    growth: list[int] = []
    pieces = 0

    def check_entity(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        # Ontology editors abbreviate namespaces with entities, so short, plain ones must pass.
        if is_parameter or value is None or "&" in value or not name.isascii():
            raise UserError("The ontology declares an external or nested XML entity.")
        growth.append(data.count(f"&{name};".encode()) * len(value))
        if len(growth) > MAX_ENTITIES or len(data) + sum(growth) > MAX_BYTES:
            raise UserError("The ontology's XML entities are too many or expand too far.")

    def refuse_defaults(*_: object) -> None:
        raise UserError("The ontology declares XML attribute defaults, which RDF does not need.")

    def start_element(*_: object) -> None:
        nonlocal pieces
        pieces = 0

    def count_piece(_: str) -> None:
        # rdflib copies a text anew for each of its lines and entities.
        nonlocal pieces
        pieces += 1
        if pieces > MAX_TEXT_PIECES:
            raise UserError("A text in the ontology has too many lines or XML entities.")

    parser = expat.ParserCreate()
    parser.EntityDeclHandler = check_entity
    parser.AttlistDeclHandler = refuse_defaults
    parser.StartElementHandler = start_element
    parser.CharacterDataHandler = count_piece
    parser.Parse(data, True)


def _label(graph: Graph, node: URIRef, language: str) -> str:
    labels = [
        " ".join(label.split())
        for label in graph.objects(node, RDFS.label)
        if isinstance(label, Literal) and (label.language or "").lower().split("-")[0] == language
    ]
    return min(filter(None, labels), default="")
