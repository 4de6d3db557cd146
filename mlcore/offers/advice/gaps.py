"""The amenities that an offer lacks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from mlcore.graph.amenities import Amenities, Amenity
from mlcore.graph.offer import Offer

# Each of these serves the same end, though TAO files them apart.
ALTERNATIVES = ({"self_check_in", "lockbox", "keypad", "smart_lock"},)


@dataclass(frozen=True)
class Gap:
    amenity: Amenity
    holders: int
    of: int


def lacked_amenities(offer: Offer, amenities: Amenities) -> list[Amenity]:
    """None if it lists none: then they are unknown. Nor another kind of a thing that it has."""
    if not offer.amenities:
        return []
    held = amenities.held(offer.amenities)
    held = held.union(*(alike for alike in ALTERNATIVES if alike & held))
    named = {key for label in offer.amenities for key in amenities.map(label)}
    return [
        one
        for key, one in amenities.classes.items()
        if one.benefit and not one.is_group and key not in held and one.parent not in named
    ]


def amenity_gaps(offer: Offer, comparables: Sequence[Offer], amenities: Amenities) -> list[Gap]:
    """What over half of the comparables that list amenities have, the commonest first."""
    listing = [other.amenities for other in comparables if other.amenities]
    holders = Counter(key for labels in listing for key in amenities.held(labels))
    common = [
        one for one in lacked_amenities(offer, amenities) if 2 * holders[one.key] > len(listing)
    ]
    implied = {above for one in common for above in amenities.lineage(one.key)[1:]}
    gaps = [Gap(one, holders[one.key], len(listing)) for one in common if one.key not in implied]
    return sorted(gaps, key=lambda gap: (-gap.holders, gap.amenity.en))
