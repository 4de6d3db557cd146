"""Loads, saves and runs a sentiment model."""

import hashlib
import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors.torch
import torch

from mlcore.encoder import Encoder, load_encoder
from mlcore.engine import Engine
from mlcore.errors import UserError
from mlcore.sentiment.card import CARD_FILE, WEIGHTS_FILE, read_card
from mlcore.sentiment.network import OPINIONS, SentimentNetwork, join_windows, polarity_log_odds
from mlcore.sentiment.results import OPINION_KINDS, Analysis, Opinion
from mlcore.sentiment.windows import Document, to_documents
from mlcore.text.segments import clauses, sentences

# Training is balanced and real reviews are not: about nine in ten are rated 3 of 5 or more.
DEFAULT_PRIOR = 0.9
TEXTS_AT_ONCE = 512


class SentimentModel:
    def __init__(
        self, encoder: Encoder, network: SentimentNetwork, precision: torch.dtype | None = None
    ) -> None:
        self.encoder = encoder
        self.engine = Engine(network, precision)

    @classmethod
    def load(cls, folder: Path, base: str, precision: torch.dtype | None = None) -> Self:
        card = read_card(folder)
        weights = (folder / WEIGHTS_FILE).read_bytes()
        if hashlib.sha256(weights).hexdigest() != card["digest"]:
            raise UserError(f"{folder / WEIGHTS_FILE} is damaged: it does not match its card.")
        encoder = load_encoder(
            base, fingerprint=card["encoder_fingerprint"], num_hidden_layers=card["layers"]
        )
        network = SentimentNetwork(encoder.module)
        frozen = {name: p for name, p in network.named_parameters() if not p.requires_grad}
        network.load_state_dict(frozen | safetensors.torch.load(weights))
        return cls(encoder, network, precision)

    def predict(self, texts: list[str], prior: float | None = None) -> list[Analysis | None]:
        """One result per text, None for a blank one. `prior` is the expected positive share."""
        prior = DEFAULT_PRIOR if prior is None else prior
        shift = math.log(prior / (1 - prior))
        distinct = [text for text in dict.fromkeys(texts) if text.strip()]
        results = {
            text: Analysis(
                positive=torch.sigmoid(polarity_log_odds(scores) + shift).item(),
                opinions=_opinions(text, document, scores[:, OPINIONS]),
            )
            for text, document, scores in self.token_scores(distinct)
        }
        return [results.get(text) for text in texts]

    def token_scores(self, texts: list[str]) -> Iterator[tuple[str, Document, torch.Tensor]]:
        """The network's raw output for each text that has any token."""
        for start in range(0, len(texts), TEXTS_AT_ONCE):
            some = texts[start : start + TEXTS_AT_ONCE]
            documents = zip(some, to_documents(self.encoder, some), strict=True)
            readable = [(text, document) for text, document in documents if document.windows]
            rows = self.engine.run([w for _, document in readable for w in document.windows])
            scored = join_windows([document for _, document in readable], rows)
            for (text, document), scores in zip(readable, scored, strict=True):
                yield text, document, scores


def save(folder: Path, encoder: Encoder, network: SentimentNetwork, about: dict[str, Any]) -> None:
    """Write only what training changed, in half precision, with its card."""
    trained = {name: tensor.cpu().half() for name, tensor in network.trained_weights().items()}
    weights = safetensors.torch.save(trained)
    card = {
        **about,
        "layers": network.encoder.config.num_hidden_layers,
        "encoder_fingerprint": encoder.fingerprint,
        "digest": hashlib.sha256(weights).hexdigest(),
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / WEIGHTS_FILE).write_bytes(weights)
    (folder / CARD_FILE).write_text(json.dumps(card, indent=2) + "\n", "utf-8")


def _opinions(text: str, document: Document, token_scores: torch.Tensor) -> list[Opinion]:
    """A sentence holds each kind of opinion at most once, in the clause of its strongest token."""
    scores = token_scores.numpy()
    found: dict[tuple[int, int, str], tuple[float, str]] = {}
    for sentence_start, sentence_end in sentences(text):
        tokens = document.tokens_in((sentence_start, sentence_end))
        for kind in np.flatnonzero((scores[tokens] > 0).any(0)):
            token = tokens.start + scores[tokens, kind].argmax()
            start, end = next(
                (sentence_start + start, sentence_start + end)
                for start, end in clauses(text[sentence_start:sentence_end])
                if sentence_start + end >= document.token_ends[token]
            )
            aspect, polarity = OPINION_KINDS[kind]
            vote = (float(scores[token, kind]), polarity)
            found[start, end, aspect] = max(vote, found.get((start, end, aspect), vote))
    opinions = []
    for (start, end, aspect), (_, polarity) in sorted(found.items()):
        if quote := text[start:end].strip().rstrip("，,；;"):
            first = text.index(quote, start)
            opinions.append(Opinion(aspect, polarity, first, first + len(quote)))
    return opinions
