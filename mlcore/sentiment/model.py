"""Loads, saves and runs the bundled kind of model: polarity and opinions in one encoder pass."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors.torch
import torch

from mlcore.errors import UserError
from mlcore.inference.encoder import Encoder, load_encoder
from mlcore.inference.engine import TEXTS_AT_ONCE, Engine, halved
from mlcore.sentiment.blend import Blend
from mlcore.sentiment.card import MODEL_CARD_FILE, WEIGHTS_FILE, read_model_card
from mlcore.sentiment.network import (
    SentimentNetwork,
    join_windows,
    opinion_logits,
    polarity_log_odds,
)
from mlcore.sentiment.ngrams import Ngrams
from mlcore.sentiment.results import ASPECTS, POLARITIES, Analysis, Opinion
from mlcore.sentiment.windows import Document, to_documents
from mlcore.text.language import detect_language
from mlcore.text.reading import Reading
from mlcore.text.segments import trimmed

OTHER = "other"
_NGRAMS = "ngrams."


@dataclass(frozen=True)
class Calibration:
    """What validation data decided for one language."""

    blend: Blend  # Of the network's log-odds and the n-grams'.
    strictness: float
    thresholds: list[float]  # The logit that an opinion must pass, by polarity.


class SentimentModel:
    def __init__(
        self,
        encoder: Encoder,
        network: SentimentNetwork,
        ngrams: Ngrams,
        calibrations: dict[str, Calibration],
        precision: torch.dtype | None = None,
    ) -> None:
        self.encoder, self.network, self.ngrams = encoder, network, ngrams.cpu()
        self.calibrations = calibrations
        self.engine = Engine(network, precision)

    @classmethod
    def load(cls, folder: Path, base: str, precision: torch.dtype | None = None) -> Self:
        card = read_model_card(folder)
        content = (folder / WEIGHTS_FILE).read_bytes()
        if _digest(content, card["calibrations"]) != card["digest"]:
            raise UserError(
                "{value} is damaged: it does not match its card.", value=folder / WEIGHTS_FILE
            )
        encoder = load_encoder(
            base, fingerprint=card["encoder_fingerprint"], num_hidden_layers=card["layers"]
        )
        weights = safetensors.torch.load(content)
        ngrams = Ngrams(*(weights.pop(_NGRAMS + name) for name in ("hashes", "idf", "weight")))
        network = SentimentNetwork(encoder.module)
        frozen = {name: p for name, p in network.named_parameters() if not p.requires_grad}
        network.load_state_dict(frozen | weights)
        calibrations = {
            language: Calibration(**one | {"blend": Blend(**one["blend"])})
            for language, one in card["calibrations"].items()
        }
        return cls(encoder, network, ngrams, calibrations, precision)

    def save(self, folder: Path, about: dict[str, Any]) -> None:
        """Write only what training changed, with its card."""
        weights = self.network.trained_weights() | self.ngrams.state_dict(prefix=_NGRAMS)
        content = safetensors.torch.save(halved(weights))
        calibrations = {language: asdict(one) for language, one in self.calibrations.items()}
        card = {
            **about,
            "layers": self.network.encoder.config.num_hidden_layers,
            "encoder_fingerprint": self.encoder.fingerprint,
            "calibrations": calibrations,
            "digest": _digest(content, calibrations),
        }
        folder.mkdir(parents=True, exist_ok=True)
        (folder / WEIGHTS_FILE).write_bytes(content)
        (folder / MODEL_CARD_FILE).write_text(json.dumps(card, indent=2) + "\n", "utf-8")

    def predict(self, texts: Sequence[str | Reading]) -> list[Analysis | None]:
        """One result per text, None for one with no words."""
        readings = [Reading(text) if isinstance(text, str) else text for text in texts]
        distinct = [one for one in dict.fromkeys(readings) if one.words.strip()]
        results = {}
        for reading, document, scores in self.token_scores(distinct):
            language = detect_language(reading.words)
            calibration = self.calibrations.get(language, self.calibrations[OTHER])
            results[reading] = Analysis(
                language,
                calibration.blend(self.evidence(reading, scores)),
                _opinions(reading.words, document, scores, calibration),
            )
        return [results.get(reading) for reading in readings]

    def evidence(self, reading: Reading, token_scores: torch.Tensor) -> list[float]:
        return [polarity_log_odds(token_scores).item(), *self.ngrams.log_odds([reading.words])]

    def token_scores(
        self, readings: Sequence[Reading]
    ) -> Iterator[tuple[Reading, Document, torch.Tensor]]:
        """The network's raw output for each text that has any token."""
        for start in range(0, len(readings), TEXTS_AT_ONCE):
            some = readings[start : start + TEXTS_AT_ONCE]
            documents = zip(some, to_documents(self.encoder, some), strict=True)
            readable = [(one, document) for one, document in documents if document.windows]
            rows = self.engine.run([w for _, document in readable for w in document.windows])
            scored = join_windows([document for _, document in readable], rows)
            for (reading, document), scores in zip(readable, scored, strict=True):
                yield reading, document, scores


def _digest(weights: bytes, calibrations: dict[str, Any]) -> str:
    return hashlib.sha256(weights + json.dumps(calibrations).encode()).hexdigest()


def _opinions(
    text: str, document: Document, token_scores: torch.Tensor, calibration: Calibration
) -> list[Opinion]:
    """A clause holds at most one opinion on each aspect: that of its strongest token."""
    logits = opinion_logits(token_scores, calibration.strictness).numpy()
    margins = logits.reshape(len(logits), len(POLARITIES), len(ASPECTS))
    margins = margins - np.array(calibration.thresholds, dtype=np.float32)[:, None]
    opinions = []
    for clause in document.clauses:
        peaks = margins[document.tokens_in(clause)].max(0, initial=0)
        start, end = trimmed(text, clause)
        if any(map(str.isalnum, text[start:end])):
            opinions += [
                Opinion(ASPECTS[aspect], POLARITIES[peaks[:, aspect].argmax()], start, end)
                for aspect in np.flatnonzero(peaks.any(0))
            ]
    return opinions
