"""When two rows are one review. These digests are stored: changing one needs a migration."""

import hashlib
import json
from typing import Any

from reviews.models import TEXT_FIELDS

_as_json = json.JSONEncoder(default=str).encode


def _digest(*parts: object) -> str:
    return hashlib.sha256(_as_json(parts).encode()).hexdigest()[:32]


def key_by_id(source: str, external_id: str) -> str:
    return _digest("id", source.casefold(), external_id)


def key_by_content(values: dict[str, Any]) -> str:
    texts = [" ".join(values.get(name, "").split()) for name in TEXT_FIELDS]
    source, date = values.get("source", ""), values.get("date") or values.get("stay_date")
    # Bare ratings are often alike, so whatever else is known of one tells them apart.
    details = [values.get(name) or None for name in ("trip_type", "room_type", "sub_ratings")]
    others = [json.dumps(details, sort_keys=True)] if any(details) and not any(texts) else []
    return _digest("content", source.casefold(), date, values.get("rating"), *texts, *others)


def numbered(content_key: str, number: int) -> str:
    return f"{content_key}:{number}"


def identity_of(hotel_id: int, key: str) -> str:
    return _digest(hotel_id, key)
