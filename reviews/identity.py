"""When two rows are one review. These digests are stored: changing one needs a migration."""

import hashlib
import json
from typing import Any

from reviews.models import TEXT_FIELDS


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:32]


def key_by_id(source: str, external_id: str) -> str:
    return _digest("id", source.casefold(), external_id)


def key_by_content(values: dict[str, Any]) -> str:
    texts = [" ".join(values.get(name, "").split()) for name in TEXT_FIELDS]
    source, date = values.get("source", ""), values.get("date") or values.get("stay_date")
    return _digest("content", source.casefold(), date, values.get("rating"), *texts)


def identity_of(hotel_id: int, key: str) -> str:
    return _digest(hotel_id, key)
