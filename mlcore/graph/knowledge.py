"""Bundles the amenity classes and the place linker, which turn an offer's words into nodes."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

from mlcore.graph.amenities import Amenities, Amenity
from mlcore.graph.offer import Offer
from mlcore.linking.choice import Spotlight, linker_for_market, recorded_linker
from mlcore.linking.entities import Linker


@dataclass(frozen=True)
class Knowledge:
    amenities: Amenities
    linker: Linker

    @classmethod
    def of_market(
        cls,
        offers: Sequence[Offer],
        ontology: Sequence[Amenity] = (),
        spotlight: Spotlight | None = None,
    ) -> Self:
        linker = linker_for_market(
            [offer.text for offer in offers],
            [offer.host for offer in offers],
            [offer.point for offer in offers if offer.point],
            {offer.neighbourhood for offer in offers} - {""},
            spotlight,
        )
        return cls(Amenities(ontology), linker)

    def record(self) -> dict[str, Any]:
        ours, classes = Amenities().classes, self.amenities.classes
        loaded = [asdict(amenity) for key, amenity in classes.items() if key not in ours]
        return {"ontology": loaded, "linker": self.linker.record()}

    @classmethod
    def from_record(cls, record: dict[str, Any], spotlight: Spotlight | None) -> Self:
        amenities = Amenities([Amenity(**amenity) for amenity in record["ontology"]])
        return cls(amenities, recorded_linker(record["linker"], spotlight))
