"""A market's trained model, and its file format."""

import gzip
import json
from dataclasses import asdict, dataclass
from typing import Any, Self

from mlcore.errors import UserError
from mlcore.offers.ensemble.classifier import Classifier
from mlcore.offers.extent import Extent
from mlcore.offers.features import FeatureSpace
from mlcore.offers.measures import Measures

FORMAT = 2


@dataclass(frozen=True)
class OfferModel:
    encoder_kind: str
    encoder_fingerprint: str
    knowledge: dict[str, Any]  # Its linker, and the classes of a loaded ontology.
    space: FeatureSpace
    extent: Extent
    classifiers: dict[str, Classifier]  # A task that the market cannot teach is absent.
    advising: list[str]  # The tasks on which it is measurably better than chance.
    hosts: dict[str, str]  # The host of each listing that it learnt from, by the listing's id.

    def to_bytes(self) -> bytes:
        return gzip.compress(json.dumps({"format": FORMAT, **asdict(self)}).encode(), 3, mtime=0)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        stored = json.loads(gzip.decompress(data))
        if stored.pop("format") != FORMAT:
            raise UserError("This market's model was written by a newer release. Upgrade.")
        space = stored["space"] | {"measures": Measures(**stored["space"]["measures"])}
        stored["space"], stored["extent"] = FeatureSpace(**space), Extent(**stored["extent"])
        classifiers = {task: Classifier(**kept) for task, kept in stored.pop("classifiers").items()}
        return cls(**stored, classifiers=classifiers)
