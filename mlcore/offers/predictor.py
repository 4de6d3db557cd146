"""Runs a market's model on offers, with the encoder and the linker that it was trained with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np
from scipy.special import expit

from mlcore.errors import UserError
from mlcore.graph.knowledge import Knowledge
from mlcore.graph.offer import Offer
from mlcore.linking.choice import Spotlight
from mlcore.offers.described import OFFERS_AT_ONCE, Described, describe
from mlcore.offers.ensemble.halves import learnt_by, mean_of
from mlcore.offers.labels import TASKS
from mlcore.offers.model import OfferModel

if TYPE_CHECKING:
    from mlcore.inference.embedding import TextEmbedder


@dataclass(frozen=True)
class Tools:
    """Holds the text encoders and the Spotlight server that this installation has."""

    embedder: Callable[[str], "TextEmbedder"]  # By kind: English or multilingual.
    spotlight: Spotlight | None = None


@dataclass(frozen=True)
class Chances:
    visit: float | None  # None where the market cannot teach the task.
    rating: float | None
    outside: list[str]  # Why the offer is far outside the market, if it is.

    def as_shown(self) -> Self:
        """Hide the probabilities of an offer that is far outside its market."""
        return replace(self, visit=None, rating=None) if self.outside else self


class Predictor:
    def __init__(self, model: OfferModel, tools: Tools) -> None:
        self.model = model
        self.knowledge = Knowledge.from_record(model.knowledge, tools.spotlight)
        self._embedder = tools.embedder(model.encoder_kind)
        self._known_hosts = set(model.hosts.values())
        if self._embedder.encoder.fingerprint != model.encoder_fingerprint:
            raise UserError(
                "This market's model was trained with another text encoder. Correct "
                "HOTELPLATFORM_ENCODER or HOTELPLATFORM_ENGLISH_ENCODER, or train again."
            )

    def predict(self, offers: Sequence[Offer]) -> list[Chances]:
        return self.chances(offers, self.describe(offers))

    def describe(self, offers: Sequence[Offer]) -> list[Described]:
        return describe(offers, self.knowledge, self._embedder)

    def chances(self, offers: Sequence[Offer], described: Sequence[Described]) -> list[Chances]:
        found, space = [], self.model.space
        for start in range(0, len(offers), OFFERS_AT_ONCE):
            batch = slice(start, start + OFFERS_AT_ONCE)
            rows, voters = space.rows(described[batch]), self.voters(offers[batch])
            tasks = {
                task: expit(mean_of(classifier.log_odds(space, rows), voters)).round(6).tolist()
                for task, classifier in self.model.classifiers.items()
            }
            for at, offer in enumerate(described[batch]):
                visit, rating = (tasks[task][at] if task in tasks else None for task in TASKS)
                found.append(Chances(visit, rating, self.model.extent.beyond(offer, space)))
        return found

    def voters(self, offers: Sequence[Offer]) -> np.ndarray:
        """Say, for each offer and member, whether the member has seen neither it nor its host."""
        hosts = [self.model.hosts.get(offer.external_id, offer.host) for offer in offers]
        known = np.array([host in self._known_hosts for host in hosts])
        return np.asarray(~(learnt_by(hosts) & known[:, None]))
