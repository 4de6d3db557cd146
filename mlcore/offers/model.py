"""A market's trained model, and its file format."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np

from mlcore.embedding import TextEmbedder
from mlcore.errors import UserError
from mlcore.graph.offer import Offer
from mlcore.offers.classifier import Classifier, fold_of
from mlcore.offers.features import FeatureSpace, describe

FORMAT = 1


@dataclass(frozen=True)
class Chances:
    visit: float
    rating: float


@dataclass(frozen=True)
class OfferModel:
    encoder_fingerprint: str
    space: FeatureSpace
    visit: Classifier
    rating: Classifier

    def predict(self, offers: Sequence[Offer], embedder: TextEmbedder) -> list[Chances]:
        if embedder.encoder.fingerprint != self.encoder_fingerprint:
            raise UserError(
                "This market's model was trained with another text encoder. "
                "Correct HOTELPLATFORM_ENCODER, or train again."
            )
        if not offers:
            return []
        return self.predict_rows(offers, self.space.rows(*describe(offers, embedder)))

    def predict_rows(self, offers: Sequence[Offer], rows: np.ndarray) -> list[Chances]:
        folds = np.array([fold_of(offer) for offer in offers])
        visit, rating = (task.predict(rows, folds).tolist() for task in (self.visit, self.rating))
        return list(map(Chances, visit, rating))

    def to_bytes(self) -> bytes:
        return json.dumps({"format": FORMAT, **asdict(self)}).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        stored = json.loads(data)
        if stored["format"] != FORMAT:
            raise UserError("This market's model was written by a newer release. Upgrade.")
        return cls(
            stored["encoder_fingerprint"],
            FeatureSpace(**stored["space"]),
            Classifier(**stored["visit"]),
            Classifier(**stored["rating"]),
        )
