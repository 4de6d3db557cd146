"""Reads a GeoJSON file of districts, and keeps as much of their outlines as a map can show."""

import json
from typing import IO, Any

import numpy as np

from hotelplatform.common.cleaning import clean_name
from mlcore.errors import UserError
from mlcore.messages import Message
from mlcore.packing import GZIP_ERRORS, gunzipped

MAX_BYTES = 20_000_000  # This applies after unpacking.
MAX_DISTRICTS = 5000
GRID = 1500  # Outlines snap to this many steps across the whole.
NAME_KEYS = ("neighbourhood", "name", "NAME", "Name")
NOT_GEOJSON = Message("This is not a GeoJSON file of polygons.")

Polygons = list[list[np.ndarray]]  # Each is an outline, then its holes.


def read_boundaries(file: IO[bytes]) -> dict[str, Any]:
    """Return the simplified districts of a GeoJSON file, which may be gzipped."""
    try:
        districts = _districts(json.loads(_content(file)))
    except json.JSONDecodeError as error:
        raise UserError("It is not valid JSON: {error}.", error=error) from None
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise UserError(NOT_GEOJSON) from None
    outlines = [polygon[0] for _, polygons in districts for polygon in polygons]
    if not any(map(len, outlines)):
        raise UserError(NOT_GEOJSON)
    if len(districts) > MAX_DISTRICTS:
        raise UserError("It has over {limit:,} districts.", limit=MAX_DISTRICTS)
    rings = [ring for _, polygons in districts for polygon in polygons for ring in polygon]
    if not (np.abs(np.concatenate(rings)) <= (180, 90)).all():
        raise UserError("Its positions are not longitude and latitude. Save it in WGS 84.")
    step = max(float(np.ptp(np.concatenate(outlines), axis=0).max()), 1e-3) / GRID
    features = [
        {
            "type": "Feature",
            "properties": {"name": name},
            "geometry": {"type": "MultiPolygon", "coordinates": kept},
        }
        for name, polygons in districts
        if (kept := _simplified(polygons, step))
    ]
    return {"type": "FeatureCollection", "features": features}


def _content(file: IO[bytes]) -> bytes:
    try:
        content = gunzipped(file).read(MAX_BYTES + 1)
    except GZIP_ERRORS:
        raise UserError(NOT_GEOJSON) from None
    if len(content) > MAX_BYTES:
        raise UserError("The limit for boundaries is {limit} MB.", limit=MAX_BYTES // 10**6)
    return content


def _districts(document: dict[str, Any]) -> list[tuple[str, Polygons]]:
    districts = []
    for feature in document.get("features", [document]):
        geometry = feature.get("geometry", feature) or {}
        properties = feature.get("properties") or {}
        if geometry.get("type") in ("Polygon", "MultiPolygon") and geometry["coordinates"]:
            coordinates = geometry["coordinates"]
            polygons = [coordinates] if geometry["type"] == "Polygon" else coordinates
            rings = [[_ring(ring) for ring in polygon] for polygon in polygons if polygon]
            name = next((str(properties[key]) for key in NAME_KEYS if properties.get(key)), "")
            districts.append((clean_name(name[:200]), rings))
    return districts


def _ring(positions: list[list[float]]) -> np.ndarray:
    return np.array([(east, north) for east, north, *_ in positions], dtype=float).reshape(-1, 2)


def _simplified(polygons: Polygons, step: float) -> list[Any]:
    def snapped(ring: np.ndarray) -> list[Any]:
        points = (np.round(ring / step) * step).round(6)
        kept: list[Any] = points[np.diff(points, axis=0, prepend=np.inf).any(1)].tolist()
        return kept if len(kept) >= 4 else []

    rings = ([snapped(ring) for ring in polygon] for polygon in polygons)
    return [list(filter(None, polygon)) for polygon in rings if polygon[0]]
