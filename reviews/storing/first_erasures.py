"""Recognises the reviews that were deleted under 0.4.0. Only a hash is left of each, so no
migration can convert them.
"""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from reviews.models import TEXT_FIELDS, Erased


class FirstErasures:
    """Use one for each table or request, as the hash holds a row's place among its look-alikes."""

    def __init__(self) -> None:
        self._look_alikes: Counter[int] = Counter()
        self._digests: dict[int, dict[int | None, set[str]]] = {}

    def load(self, hotels: Collection[int]) -> None:
        self._digests = defaultdict(lambda: defaultdict(set))
        erased = Erased.objects.filter(hotel__in=hotels, first_hotel__isnull=False)
        for hotel, first_hotel, identity in erased.values_list("hotel", "first_hotel", "identity"):
            self._digests[hotel][first_hotel].add(identity)

    def hold(self, hotel: int, values: Mapping[str, Any]) -> bool:
        if hotel not in self._digests:
            return False
        content = _content_key(values)
        self._look_alikes[mark := hash((hotel, content))] += 1
        id_key = _digest("id", values.get("source", "").casefold(), values.get("external_id"))
        keys = (id_key, f"{content}:{self._look_alikes[mark]}")
        return any(
            _digest(first_hotel, key) in digests
            for first_hotel, digests in self._digests[hotel].items()
            for key in keys
        )


def _content_key(values: Mapping[str, Any]) -> str:
    texts = [" ".join(values.get(name, "").split()) for name in TEXT_FIELDS]
    source, date = values.get("source", ""), values.get("date") or values.get("stay_date")
    details = [values.get(name) or None for name in ("trip_type", "room_type", "sub_ratings")]
    others = [json.dumps(details, sort_keys=True)] if any(details) and not any(texts) else []
    return _digest("content", source.casefold(), date, values.get("rating"), *texts, *others)


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:32]
