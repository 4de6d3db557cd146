"""Loads, saves and runs the bundled kind of model, which reads a review in one encoder pass."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import safetensors.torch
import torch

from mlcore.errors import UserError
from mlcore.inference.encoder import Encoder, load_encoder
from mlcore.inference.engine import TEXTS_AT_ONCE, Engine, halved
from mlcore.inference.stored import stored_encoder
from mlcore.sentiment.blend import Blend
from mlcore.sentiment.card import MODEL_CARD_FILE, WEIGHTS_FILE, read_model_card
from mlcore.sentiment.clauses import scored_clauses
from mlcore.sentiment.findings import Thresholds, add_findings, decide
from mlcore.sentiment.network import SentimentNetwork, join_windows, polarity_log_odds
from mlcore.sentiment.ngrams import Ngrams
from mlcore.sentiment.outputs import LABELS
from mlcore.sentiment.results import Analysis
from mlcore.sentiment.windows import to_documents
from mlcore.text.language import detect_language
from mlcore.text.reading import Reading
from mlcore.text.segments import Span

OTHER_LANGUAGES = "other"
_ENCODER, _NGRAMS = "encoder.", "ngrams."
_LABELS_DIGEST = hashlib.sha256(json.dumps(LABELS).encode()).hexdigest()


@dataclass(frozen=True)
class Calibration:
    """Holds what validation data decided."""

    # For each language, how the network's log-odds join the n-grams'.
    blends: dict[str, Blend] = field(default_factory=dict)
    thresholds: Thresholds = field(default_factory=Thresholds)


class Scored(NamedTuple):
    """Holds what the model makes of one text, before calibration."""

    reading: Reading
    evidence: list[float]  # The log-odds of positive from the network, and from the n-grams.
    clauses: list[Span]
    logits: np.ndarray  # One row for each clause, and one column for each label.


class SentimentModel:
    def __init__(
        self,
        encoder: Encoder,
        network: SentimentNetwork,
        ngrams: Ngrams,
        calibration: Calibration,
        precision: torch.dtype | None = None,
    ) -> None:
        self.encoder, self.network, self.ngrams = encoder, network, ngrams.cpu()
        self.calibration = calibration
        self.engine = Engine(network, encoder, precision)

    @classmethod
    def load(cls, folder: Path, base: str, precision: torch.dtype | None = None) -> Self:
        model_card = read_model_card(folder)
        if model_card.get("labels_digest") != _LABELS_DIGEST:
            raise UserError(
                "The model in {folder} was built for another release. Build it again, or use the "
                "bundled model.",
                folder=folder,
            )
        content, stored = (folder / WEIGHTS_FILE).read_bytes(), model_card["calibration"]
        if _digest(content, stored) != model_card["digest"]:
            raise UserError(
                "{file} is damaged: it does not match its card.", file=folder / WEIGHTS_FILE
            )
        weights = safetensors.torch.load(content)
        fingerprint, layers = model_card["encoder_fingerprint"], model_card["layers"]
        tuned = {
            name.removeprefix(_ENCODER): weight
            for name, weight in weights.items()
            if name.startswith(_ENCODER)
        }
        encoder = stored_encoder(base, fingerprint, layers, tuned) or load_encoder(
            base, fingerprint=fingerprint, num_hidden_layers=layers
        )
        ngrams = Ngrams(*(weights.pop(_NGRAMS + name) for name in ("hashes", "idf", "weight")))
        network = SentimentNetwork(encoder.module)
        frozen = {name: p for name, p in network.named_parameters() if not p.requires_grad}
        # Assigning spares a copy of the word embeddings.
        weights = {name: weight.float() for name, weight in weights.items()}
        network.load_state_dict(frozen | weights, assign=True)
        blends = {language: Blend(**blend) for language, blend in stored["blends"].items()}
        calibration = Calibration(blends, Thresholds(**stored["thresholds"]))
        return cls(encoder, network, ngrams, calibration, precision)

    def save(self, folder: Path, about: dict[str, Any]) -> None:
        """Write only the weights that training changed, and the model card."""
        weights = self.network.trained_weights() | self.ngrams.state_dict(prefix=_NGRAMS)
        content = safetensors.torch.save(halved(weights))
        calibration = asdict(self.calibration)
        model_card = {
            **about,
            "layers": self.network.encoder.config.num_hidden_layers,
            "encoder_fingerprint": self.encoder.fingerprint,
            "labels_digest": _LABELS_DIGEST,
            "calibration": calibration,
            "digest": _digest(content, calibration),
        }
        folder.mkdir(parents=True, exist_ok=True)
        (folder / WEIGHTS_FILE).write_bytes(content)
        (folder / MODEL_CARD_FILE).write_text(json.dumps(model_card, indent=2) + "\n", "utf-8")

    def predict(self, texts: Sequence[str | Reading]) -> list[Analysis | None]:
        """Return one result for each text, which is None if it has no words."""
        readings = [Reading(text) if isinstance(text, str) else text for text in texts]
        blends, results = self.calibration.blends, {}
        for batch in self.score(readings):
            # Deciding for many clauses at once costs little more than deciding for one.
            held = decide(np.vstack([text.logits for text in batch]), self.calibration.thresholds)
            ends = np.cumsum([len(text.clauses) for text in batch])
            for text, own_held in zip(batch, np.split(held, ends[:-1]), strict=True):
                language = text.reading.language or detect_language(text.reading.words)
                blend = blends.get(language, blends[OTHER_LANGUAGES])
                results[text.reading] = Analysis(language, blend(text.evidence))
                add_findings(results[text.reading], text.clauses, text.logits, own_held)
        return [results.get(reading) for reading in readings]

    def score(self, readings: Sequence[Reading]) -> Iterator[list[Scored]]:
        """Score each distinct text that has any token, and yield them in batches."""
        distinct = [reading for reading in dict.fromkeys(readings) if reading.words.strip()]
        for start in range(0, len(distinct), TEXTS_AT_ONCE):
            batch = distinct[start : start + TEXTS_AT_ONCE]
            pairs = zip(batch, to_documents(self.encoder, batch), strict=True)
            documents = {reading: document for reading, document in pairs if document.windows}
            windows = [window for document in documents.values() for window in document.windows]
            scores = join_windows(list(documents.values()), self.engine.run(windows))
            counted = self.ngrams.log_odds([reading.words for reading in documents])
            if documents:
                yield [
                    Scored(
                        reading,
                        [polarity_log_odds(token_scores), ngram_odds],
                        *scored_clauses(reading.words, documents[reading], token_scores),
                    )
                    for reading, token_scores, ngram_odds in zip(
                        documents, scores, counted, strict=True
                    )
                ]


def _digest(weights: bytes, calibration: dict[str, Any]) -> str:
    return hashlib.sha256(weights + json.dumps(calibration).encode()).hexdigest()
