"""Finds the amenities that an offer lacks, and which of those its comparables mostly have."""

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
    """Return the amenities it lacks, but no variant of one it has, and none if it lists none."""
    if not offer.amenities:
        return []
    held = amenities.held(offer.amenities)
    held = held.union(*(alike for alike in ALTERNATIVES if alike & held))
    named = {key for label in offer.amenities for key in amenities.map(label)}
    return [
        amenity
        for key, amenity in amenities.classes.items()
        if amenity.benefit
        and not amenity.is_group
        and key not in held
        and amenity.parent not in named
    ]


def amenity_gaps(offer: Offer, comparables: Sequence[Offer], amenities: Amenities) -> list[Gap]:
    """Return what it lacks and over half of the comparables have, the commonest first."""
    listing = [other.amenities for other in comparables if other.amenities]
    holders = Counter(key for labels in listing for key in amenities.held(labels))
    common = [
        amenity
        for amenity in lacked_amenities(offer, amenities)
        if 2 * holders[amenity.key] > len(listing)
    ]
    implied = {above for amenity in common for above in amenities.lineage(amenity.key)[1:]}
    gaps = [
        Gap(amenity, holders[amenity.key], len(listing))
        for amenity in common
        if amenity.key not in implied
    ]
    return sorted(gaps, key=lambda gap: (-gap.holders, gap.amenity.en))
