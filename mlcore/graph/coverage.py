from collections.abc import Sequence
from typing import Any

from mlcore.graph.amenities import Amenities
from mlcore.graph.offer import Offer


def amenity_coverage(
    offers: Sequence[Offer], amenities: Amenities, limit: int | None = None
) -> dict[str, Any]:
    """Return the share of amenity mentions that are mapped, and the commonest of the rest."""
    mentions = sum(len(offer.amenities) for offer in offers)
    unmapped = amenities.unmapped(label for offer in offers for label in offer.amenities)
    return {
        "mentions": mentions,
        "mapped": round(1 - unmapped.total() / mentions, 4) if mentions else None,
        "unmapped": [
            {"label": label, "listings": count} for label, count in unmapped.most_common(limit)
        ],
    }
